BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE api_keys (
	id TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	role TEXT NOT NULL, 
	collection TEXT, 
	label TEXT, 
	created_at BIGINT NOT NULL, 
	revoked_at BIGINT, 
	PRIMARY KEY (id)
);
INSERT INTO "api_keys" VALUES('108c1d20','b185ec4392075de24a913b863bffb6c695b8614c926dd15ef2e26c8b8b3e6222','admin',NULL,'Made up',1798599423513415,NULL);
INSERT INTO "api_keys" VALUES('257bca4e','a5517eb25a5d197d87542abf6789d2887168025a7a5951cd181ba76a9a5016c8','read',NULL,'Made up',1798599429032811,NULL);
INSERT INTO "api_keys" VALUES('f57fa1ec','2f5ee26abc31a44f5b9bb0d4d3a9ee01cb51111c54114099179e9b91528d89c3','submit',NULL,'Made up',1798599436452342,NULL);
INSERT INTO "api_keys" VALUES('1e367f2f','b25f353f98f1c004920ac3e9fd91faf47a8912a44846a8f127b7e97d1850d0f7','staff',NULL,'Made up',1798599442135623,NULL);
INSERT INTO "api_keys" VALUES('9c1cfbd4','7a3a3de165dd69d97a376af063c8125e9668ab0dc7b5d10f317ca6b4a0c21b40','read','plain',NULL,1798599446936866,NULL);
INSERT INTO "api_keys" VALUES('1b1e790f','091cbfe9342a7924fbdf53454ac761d69b418ac7d7e30cd9f603473808d568b0','admin',NULL,NULL,1798599452356331,1798599457886322);
CREATE TABLE changes (
	collection_id INTEGER NOT NULL, 
	revision BIGINT NOT NULL, 
	seq BIGINT NOT NULL, 
	PRIMARY KEY (collection_id, revision, seq)
)
 WITHOUT ROWID

;
INSERT INTO "changes" VALUES(1,11,17);
INSERT INTO "changes" VALUES(1,13,1);
INSERT INTO "changes" VALUES(1,13,5);
CREATE TABLE collections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	analyzer TEXT NOT NULL, 
	dimensions INTEGER, 
	measure TEXT NOT NULL, 
	threshold DOUBLE NOT NULL, 
	retention_days INTEGER, 
	simulated BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, 
	space_revision BIGINT DEFAULT '0' NOT NULL, 
	revision BIGINT DEFAULT '0' NOT NULL, 
	catalogue_revision BIGINT DEFAULT '0' NOT NULL, 
	last_seq BIGINT DEFAULT '0' NOT NULL, 
	counted_seq BIGINT DEFAULT '0' NOT NULL, 
	scored_count BIGINT DEFAULT '0' NOT NULL, 
	pending_count BIGINT DEFAULT '0' NOT NULL, 
	descriptor_count BIGINT DEFAULT '0' NOT NULL, 
	document_count BIGINT DEFAULT '0' NOT NULL, analyzer_version INTEGER DEFAULT '1' NOT NULL, catalogue_side INTEGER DEFAULT '1' NOT NULL, 
	CONSTRAINT collections_name UNIQUE (name)
);
INSERT INTO "collections" VALUES(1,'library','english',NULL,'jaccard',0.6,NULL,0,1798599472774981,0,13,1,19,18,18,1,19,4,2,1);
INSERT INTO "collections" VALUES(2,'expiring','english',NULL,'jaccard',0.6,36500,0,1798599473432200,0,8,1,18,18,18,0,17,4,2,1);
INSERT INTO "collections" VALUES(3,'trec','english',NULL,'jaccard',0.6,NULL,0,1798599473581596,0,1,1,6,6,6,0,16,4,2,1);
CREATE TABLE descriptors (
	collection_id INTEGER NOT NULL, 
	term TEXT NOT NULL, 
	uses BIGINT NOT NULL, 
	PRIMARY KEY (collection_id, term)
)
 WITHOUT ROWID

;
INSERT INTO "descriptors" VALUES(1,'agua',2);
INSERT INTO "descriptors" VALUES(1,'cafe',2);
INSERT INTO "descriptors" VALUES(1,'click',2);
INSERT INTO "descriptors" VALUES(1,'coral',8);
INSERT INTO "descriptors" VALUES(1,'correct',2);
INSERT INTO "descriptors" VALUES(1,'el',2);
INSERT INTO "descriptors" VALUES(1,'fish',6);
INSERT INTO "descriptors" VALUES(1,'post',6);
INSERT INTO "descriptors" VALUES(1,'reef',6);
INSERT INTO "descriptors" VALUES(1,'rice',15);
INSERT INTO "descriptors" VALUES(1,'salin',9);
INSERT INTO "descriptors" VALUES(1,'salt',9);
INSERT INTO "descriptors" VALUES(1,'soil',10);
INSERT INTO "descriptors" VALUES(1,'toler',9);
INSERT INTO "descriptors" VALUES(1,'water',3);
INSERT INTO "descriptors" VALUES(1,'y',2);
INSERT INTO "descriptors" VALUES(1,'вода',1);
INSERT INTO "descriptors" VALUES(1,'и',1);
INSERT INTO "descriptors" VALUES(1,'почва',1);
INSERT INTO "descriptors" VALUES(2,'agua',3);
INSERT INTO "descriptors" VALUES(2,'cafe',3);
INSERT INTO "descriptors" VALUES(2,'coral',8);
INSERT INTO "descriptors" VALUES(2,'el',3);
INSERT INTO "descriptors" VALUES(2,'fish',8);
INSERT INTO "descriptors" VALUES(2,'post',6);
INSERT INTO "descriptors" VALUES(2,'reef',5);
INSERT INTO "descriptors" VALUES(2,'rice',16);
INSERT INTO "descriptors" VALUES(2,'salin',10);
INSERT INTO "descriptors" VALUES(2,'salt',7);
INSERT INTO "descriptors" VALUES(2,'soil',10);
INSERT INTO "descriptors" VALUES(2,'toler',7);
INSERT INTO "descriptors" VALUES(2,'water',6);
INSERT INTO "descriptors" VALUES(2,'y',3);
INSERT INTO "descriptors" VALUES(2,'вода',3);
INSERT INTO "descriptors" VALUES(2,'и',3);
INSERT INTO "descriptors" VALUES(2,'почва',3);
INSERT INTO "descriptors" VALUES(3,'agua',1);
INSERT INTO "descriptors" VALUES(3,'cafe',1);
INSERT INTO "descriptors" VALUES(3,'coral',5);
INSERT INTO "descriptors" VALUES(3,'el',1);
INSERT INTO "descriptors" VALUES(3,'fish',5);
INSERT INTO "descriptors" VALUES(3,'reef',2);
INSERT INTO "descriptors" VALUES(3,'rice',4);
INSERT INTO "descriptors" VALUES(3,'salin',4);
INSERT INTO "descriptors" VALUES(3,'salt',1);
INSERT INTO "descriptors" VALUES(3,'soil',3);
INSERT INTO "descriptors" VALUES(3,'toler',1);
INSERT INTO "descriptors" VALUES(3,'water',3);
INSERT INTO "descriptors" VALUES(3,'y',1);
INSERT INTO "descriptors" VALUES(3,'вода',2);
INSERT INTO "descriptors" VALUES(3,'и',2);
INSERT INTO "descriptors" VALUES(3,'почва',2);
CREATE TABLE documents (
	catalogue_id INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	content TEXT NOT NULL, details TEXT, import_id INTEGER, 
	PRIMARY KEY (catalogue_id, id)
)
 WITHOUT ROWID

;
INSERT INTO "documents" VALUES(1,'007','["Почва и вода","Soils","Water"]',NULL,1);
INSERT INTO "documents" VALUES(1,'d1','["Salt tolerance in rice","Saline soils","Rice"]',NULL,1);
INSERT INTO "documents" VALUES(1,'d2','["Coral reefs and fishing","Corals"]',NULL,1);
INSERT INTO "documents" VALUES(1,'d3','["El café y el agua","Café","Water"]',NULL,1);
INSERT INTO "documents" VALUES(2,'007','["Почва и вода","Soils","Water"]',NULL,2);
INSERT INTO "documents" VALUES(2,'d1','["Salt tolerance in rice","Saline soils","Rice"]',NULL,2);
INSERT INTO "documents" VALUES(2,'d2','["Coral reefs and fishing","Corals"]',NULL,2);
INSERT INTO "documents" VALUES(2,'d3','["El café y el agua","Café","Water"]',NULL,2);
INSERT INTO "documents" VALUES(3,'007','["Почва и вода","Soils","Water"]',NULL,3);
INSERT INTO "documents" VALUES(3,'d1','["Salt tolerance in rice","Saline soils","Rice"]',NULL,3);
INSERT INTO "documents" VALUES(3,'d2','["Coral reefs and fishing","Corals"]',NULL,3);
INSERT INTO "documents" VALUES(3,'d3','["El café y el agua","Café","Water"]',NULL,3);
CREATE TABLE earlier_documents (
	replaced_by INTEGER NOT NULL, 
	was_removed BOOLEAN NOT NULL, 
	collection_id INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	content TEXT NOT NULL, 
	details TEXT, 
	import_id INTEGER, 
	CONSTRAINT earlier_documents_pkey PRIMARY KEY (collection_id, replaced_by, id)
)
 WITHOUT ROWID

;
CREATE TABLE earlier_reports (
	replaced_by INTEGER NOT NULL, 
	collection_id INTEGER NOT NULL, 
	seq BIGINT NOT NULL, 
	id TEXT NOT NULL, 
	relevant BOOLEAN NOT NULL, 
	reported_at BIGINT NOT NULL, 
	a INTEGER, 
	b INTEGER, 
	c INTEGER, 
	query_key BIGINT NOT NULL, 
	reporter BIGINT, 
	engine TEXT, 
	rank INTEGER, 
	from_run BOOLEAN NOT NULL, 
	grade DOUBLE, 
	score DOUBLE, 
	document_id TEXT, 
	query_id TEXT, 
	submitted_by TEXT, 
	from_catalogue BOOLEAN NOT NULL, 
	"query" TEXT NOT NULL, 
	document TEXT, 
	query_descriptors TEXT NOT NULL, 
	document_descriptors TEXT, 
	from_staff BOOLEAN NOT NULL, 
	scores TEXT, 
	import_id INTEGER, 
	CONSTRAINT earlier_reports_pkey PRIMARY KEY (collection_id, id, replaced_by)
)
 WITHOUT ROWID

;
INSERT INTO "earlier_reports" VALUES(11,1,17,'a',1,1798599474872713,0,1,5,6296925710551534056,NULL,NULL,NULL,0,3.0,NULL,'d1',NULL,'108c1d20',1,'"corrected"','["Salt tolerance in rice","Saline soils","Rice"]','correct','rice	salin	salt	soil	toler',0,NULL,10);
CREATE TABLE imports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	collection_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	imported_at BIGINT NOT NULL, 
	key_id TEXT, 
	label TEXT, 
	format TEXT NOT NULL, 
	last_seq BIGINT NOT NULL, 
	created BIGINT NOT NULL, 
	replaced BIGINT NOT NULL, 
	removed BIGINT NOT NULL, 
	is_kept BOOLEAN NOT NULL, 
	undone_at BIGINT
);
INSERT INTO "imports" VALUES(1,1,'documents',1798599473321155,'108c1d20',NULL,'csv',0,4,0,0,1,NULL);
INSERT INTO "imports" VALUES(2,2,'documents',1798599473516376,'108c1d20',NULL,'csv',0,4,0,0,1,NULL);
INSERT INTO "imports" VALUES(3,3,'documents',1798599473648768,'108c1d20',NULL,'csv',0,4,0,0,1,NULL);
INSERT INTO "imports" VALUES(4,1,'reports',1798599474232809,'108c1d20',NULL,'csv',6,6,0,0,1,NULL);
INSERT INTO "imports" VALUES(5,2,'reports',1798599474361464,'108c1d20',NULL,'csv',6,6,0,0,1,NULL);
INSERT INTO "imports" VALUES(6,1,'reports',1798599474470866,'108c1d20',NULL,'csv',12,2,0,0,1,NULL);
INSERT INTO "imports" VALUES(7,1,'reports',1798599474570639,'108c1d20',NULL,'csv',14,2,0,0,1,NULL);
INSERT INTO "imports" VALUES(8,3,'reports',1798599474679275,'108c1d20',NULL,'trec',0,6,0,0,1,NULL);
INSERT INTO "imports" VALUES(9,2,'reports',1798599474778977,'108c1d20',NULL,'trec',12,6,0,0,1,NULL);
INSERT INTO "imports" VALUES(10,1,'reports',1798599474872767,'108c1d20',NULL,'csv',16,2,0,0,1,NULL);
INSERT INTO "imports" VALUES(11,1,'reports',1798599474974558,'108c1d20',NULL,'csv',18,0,1,0,1,NULL);
CREATE TABLE query_sets (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	collection_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	size INTEGER NOT NULL, 
	known_items INTEGER NOT NULL, 
	created_at BIGINT NOT NULL, 
	CONSTRAINT query_sets_name UNIQUE (collection_id, name)
);
INSERT INTO "query_sets" VALUES(1,1,'popular',3,1,1798599475141273);
CREATE TABLE reports (
	collection_id INTEGER NOT NULL, 
	seq BIGINT NOT NULL, 
	id TEXT NOT NULL, 
	relevant BOOLEAN NOT NULL, 
	reported_at BIGINT NOT NULL, 
	a INTEGER, 
	b INTEGER, 
	c INTEGER, 
	query_key BIGINT NOT NULL, 
	reporter BIGINT, 
	engine TEXT, 
	rank INTEGER, 
	from_run BOOLEAN NOT NULL, 
	grade DOUBLE, 
	score DOUBLE, 
	document_id TEXT, 
	query_id TEXT, 
	submitted_by TEXT, 
	from_catalogue BOOLEAN NOT NULL, 
	"query" TEXT NOT NULL, 
	document TEXT, 
	query_descriptors TEXT NOT NULL, 
	document_descriptors TEXT, from_staff BOOLEAN DEFAULT 0 NOT NULL, scores TEXT, import_id INTEGER, 
	CONSTRAINT reports_pkey PRIMARY KEY (collection_id, seq)
)
 WITHOUT ROWID

;
INSERT INTO "reports" VALUES(1,1,'ungraded',1,1740787200000000,0,1,5,-5759385740851408270,5258191195588839193,'live',1,0,NULL,NULL,'d1',NULL,'108c1d20',1,'"posted"','["Salt tolerance in rice","Saline soils","Rice"]','post','rice	salin	salt	soil	toler',0,'{"semantic":0.75}',NULL);
INSERT INTO "reports" VALUES(1,2,'graded',1,1740787200000000,0,1,3,-5759385740851408270,NULL,NULL,NULL,0,2.0,NULL,'d2',NULL,'108c1d20',1,'"posted"','["Coral reefs and fishing","Corals"]','post','coral	fish	reef',0,NULL,NULL);
INSERT INTO "reports" VALUES(1,3,'high',1,1740787200000000,0,1,5,-5759385740851408270,NULL,NULL,NULL,0,8.0,NULL,'d3',NULL,'108c1d20',1,'"posted"','["El café y el agua","Café","Water"]','post','agua	cafe	el	water	y',0,NULL,NULL);
INSERT INTO "reports" VALUES(1,4,'stated-reader',1,1740787200000000,0,1,5,-5759385740851408270,NULL,NULL,NULL,0,5.0,NULL,'007',NULL,'108c1d20',1,'"posted"','["Почва и вода","Soils","Water"]','post','soil	water	вода	и	почва',0,NULL,NULL);
INSERT INTO "reports" VALUES(1,5,'stated-staff',0,1740787200000000,0,1,5,-5759385740851408270,NULL,NULL,NULL,0,NULL,NULL,'d1',NULL,'1e367f2f',1,'"posted"','["Salt tolerance in rice","Saline soils","Rice"]','post','rice	salin	salt	soil	toler',1,'{"semantic":0.5}',NULL);
INSERT INTO "reports" VALUES(1,6,'7b0e5c1a-3f52-4d8e-9a41-6c2d8f0b1e37',1,1740787200000000,0,1,3,-5759385740851408270,NULL,NULL,NULL,0,100.0,NULL,'d2',NULL,'f57fa1ec',1,'"posted"','["Coral reefs and fishing","Corals"]','post','coral	fish	reef',0,NULL,NULL);
INSERT INTO "reports" VALUES(1,7,'row-5c949f4f18a1f0d5c460',1,1798599474232747,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,4.0,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',0,NULL,4);
INSERT INTO "reports" VALUES(1,8,'row-5c949f4f18a1f0d5c460-2',1,1798599474232747,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,2.0,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',0,NULL,4);
INSERT INTO "reports" VALUES(1,9,'row-5c949f4f18a1f0d5c460-3',0,1798599474232747,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,NULL,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',0,NULL,4);
INSERT INTO "reports" VALUES(1,10,'row-f6dc9bd66c712eba19b9',1,1798599474232747,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,3.0,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',1,NULL,4);
INSERT INTO "reports" VALUES(1,11,'row-decbebcc418030e607dd',0,1798599474232747,0,1,3,-3641687898059167772,NULL,NULL,NULL,0,0.0,NULL,'d2',NULL,'108c1d20',1,'"rice"','["Coral reefs and fishing","Corals"]','rice','coral	fish	reef',0,NULL,4);
INSERT INTO "reports" VALUES(1,12,'row-8457e0bfc3eeaeb5deb0',0,1798599474232747,0,1,5,-3641687898059167772,NULL,NULL,NULL,0,1.0,NULL,'d3',NULL,'108c1d20',1,'"rice"','["El café y el agua","Café","Water"]','rice','agua	cafe	el	water	y',0,NULL,4);
INSERT INTO "reports" VALUES(1,13,'row-cef3d554bad76a49634f',1,1798599474470797,1,0,2,978588953123417651,-4493500437534958385,NULL,NULL,0,2.0,NULL,'d2',NULL,'108c1d20',1,'"coral"','["Coral reefs and fishing","Corals"]','coral','coral	fish	reef',1,NULL,6);
INSERT INTO "reports" VALUES(1,14,'row-404d3cebb93c743c828d',0,1798599474470797,0,1,5,978588953123417651,-4493500437534958385,NULL,NULL,0,0.0,NULL,'d1',NULL,'108c1d20',1,'"coral"','["Salt tolerance in rice","Saline soils","Rice"]','coral','rice	salin	salt	soil	toler',1,NULL,6);
INSERT INTO "reports" VALUES(1,15,'row-ca56a2e97d987dda94f9',1,1798599474570548,0,1,5,936230210207051564,NULL,NULL,NULL,0,40.0,NULL,'d1',NULL,'108c1d20',1,'"clicked"','["Salt tolerance in rice","Saline soils","Rice"]','click','rice	salin	salt	soil	toler',0,NULL,7);
INSERT INTO "reports" VALUES(1,16,'row-f76db31d031f1b713db1',0,1798599474570548,0,1,3,936230210207051564,NULL,NULL,NULL,0,0.0,NULL,'d2',NULL,'108c1d20',1,'"clicked"','["Coral reefs and fishing","Corals"]','click','coral	fish	reef',0,NULL,7);
INSERT INTO "reports" VALUES(1,17,'a',0,1798599474872713,0,1,5,6296925710551534056,NULL,NULL,NULL,0,1.0,NULL,'d1',NULL,'108c1d20',1,'"corrected"','["Salt tolerance in rice","Saline soils","Rice"]','correct','rice	salin	salt	soil	toler',0,NULL,11);
INSERT INTO "reports" VALUES(1,18,'b',1,1798599474872713,0,1,3,6296925710551534056,NULL,NULL,NULL,0,4.0,NULL,'d2',NULL,'108c1d20',1,'"corrected"','["Coral reefs and fishing","Corals"]','correct','coral	fish	reef',0,NULL,10);
INSERT INTO "reports" VALUES(1,19,'waits',1,1798599475045572,NULL,NULL,NULL,-2659168268028540616,NULL,NULL,NULL,0,NULL,NULL,'late',NULL,'108c1d20',1,'"late"',NULL,'late',NULL,0,'{"semantic":0.25}',NULL);
INSERT INTO "reports" VALUES(2,1,'ungraded',1,1740787200000000,0,1,5,-5759385740851408270,5258191195588839193,'live',1,0,NULL,NULL,'d1',NULL,'108c1d20',1,'"posted"','["Salt tolerance in rice","Saline soils","Rice"]','post','rice	salin	salt	soil	toler',0,NULL,NULL);
INSERT INTO "reports" VALUES(2,2,'graded',1,1740787200000000,0,1,3,-5759385740851408270,NULL,NULL,NULL,0,2.0,NULL,'d2',NULL,'108c1d20',1,'"posted"','["Coral reefs and fishing","Corals"]','post','coral	fish	reef',0,NULL,NULL);
INSERT INTO "reports" VALUES(2,3,'high',1,1740787200000000,0,1,5,-5759385740851408270,NULL,NULL,NULL,0,8.0,NULL,'d3',NULL,'108c1d20',1,'"posted"','["El café y el agua","Café","Water"]','post','agua	cafe	el	water	y',0,NULL,NULL);
INSERT INTO "reports" VALUES(2,4,'stated-reader',1,1740787200000000,0,1,5,-5759385740851408270,NULL,NULL,NULL,0,5.0,NULL,'007',NULL,'108c1d20',1,'"posted"','["Почва и вода","Soils","Water"]','post','soil	water	вода	и	почва',0,NULL,NULL);
INSERT INTO "reports" VALUES(2,5,'stated-staff',0,1740787200000000,0,1,5,-5759385740851408270,NULL,NULL,NULL,0,NULL,NULL,'d1',NULL,'1e367f2f',1,'"posted"','["Salt tolerance in rice","Saline soils","Rice"]','post','rice	salin	salt	soil	toler',1,NULL,NULL);
INSERT INTO "reports" VALUES(2,6,'7b0e5c1a-3f52-4d8e-9a41-6c2d8f0b1e37',1,1740787200000000,0,1,3,-5759385740851408270,NULL,NULL,NULL,0,100.0,NULL,'d2',NULL,'f57fa1ec',1,'"posted"','["Coral reefs and fishing","Corals"]','post','coral	fish	reef',0,NULL,NULL);
INSERT INTO "reports" VALUES(2,7,'row-5c949f4f18a1f0d5c460',1,1798599474361397,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,4.0,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',0,NULL,5);
INSERT INTO "reports" VALUES(2,8,'row-5c949f4f18a1f0d5c460-2',1,1798599474361397,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,2.0,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',0,NULL,5);
INSERT INTO "reports" VALUES(2,9,'row-5c949f4f18a1f0d5c460-3',0,1798599474361397,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,NULL,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',0,NULL,5);
INSERT INTO "reports" VALUES(2,10,'row-f6dc9bd66c712eba19b9',1,1798599474361397,1,0,4,-3641687898059167772,NULL,NULL,NULL,0,3.0,NULL,'d1',NULL,'108c1d20',1,'"rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice','rice	salin	salt	soil	toler',1,NULL,5);
INSERT INTO "reports" VALUES(2,11,'row-decbebcc418030e607dd',0,1798599474361397,0,1,3,-3641687898059167772,NULL,NULL,NULL,0,0.0,NULL,'d2',NULL,'108c1d20',1,'"rice"','["Coral reefs and fishing","Corals"]','rice','coral	fish	reef',0,NULL,5);
INSERT INTO "reports" VALUES(2,12,'row-8457e0bfc3eeaeb5deb0',0,1798599474361397,0,1,5,-3641687898059167772,NULL,NULL,NULL,0,1.0,NULL,'d3',NULL,'108c1d20',1,'"rice"','["El café y el agua","Café","Water"]','rice','agua	cafe	el	water	y',0,NULL,5);
INSERT INTO "reports" VALUES(2,13,'row-76db7ec3d821bbe93878',1,1798599474778925,2,0,3,-8553543263917045638,NULL,'bm25',2,1,2.0,4.0,'d1','1','108c1d20',1,'"saline rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice	salin','rice	salin	salt	soil	toler',0,NULL,9);
INSERT INTO "reports" VALUES(2,14,'row-4eaf7e8a4ebb8556be2e',1,1798599474778925,0,2,5,-8553543263917045638,NULL,'bm25',NULL,1,1.0,NULL,'007','1','108c1d20',1,'"saline rice"','["Почва и вода","Soils","Water"]','rice	salin','soil	water	вода	и	почва',0,NULL,9);
INSERT INTO "reports" VALUES(2,15,'row-ad2305f901caf50f55e7',1,1798599474778925,2,0,1,8049394602083817424,NULL,'bm25',1,1,1.0,7.0,'d2','2','108c1d20',1,'"coral fishing"','["Coral reefs and fishing","Corals"]','coral	fish','coral	fish	reef',0,NULL,9);
INSERT INTO "reports" VALUES(2,16,'row-b23ed4cffcc6d6a9e20d',0,1798599474778925,0,2,5,8049394602083817424,NULL,'bm25',NULL,1,0.0,NULL,'d3','2','108c1d20',1,'"coral fishing"','["El café y el agua","Café","Water"]','coral	fish','agua	cafe	el	water	y',0,NULL,9);
INSERT INTO "reports" VALUES(2,17,'row-150bc129ff5a4d3e5ee0',0,1798599474778925,0,2,3,-8553543263917045638,NULL,'bm25',1,1,NULL,5.5,'d2','1','108c1d20',1,'"saline rice"','["Coral reefs and fishing","Corals"]','rice	salin','coral	fish	reef',0,NULL,9);
INSERT INTO "reports" VALUES(2,18,'row-a1c6c48345303b5e854a',0,1798599474778925,0,2,5,8049394602083817424,NULL,'bm25',2,1,NULL,3.0,'007','2','108c1d20',1,'"coral fishing"','["Почва и вода","Soils","Water"]','coral	fish','soil	water	вода	и	почва',0,NULL,9);
INSERT INTO "reports" VALUES(3,1,'row-76db7ec3d821bbe93878',1,1798599474679192,2,0,3,-8553543263917045638,NULL,'bm25',2,1,2.0,4.0,'d1','1','108c1d20',1,'"saline rice"','["Salt tolerance in rice","Saline soils","Rice"]','rice	salin','rice	salin	salt	soil	toler',0,NULL,8);
INSERT INTO "reports" VALUES(3,2,'row-4eaf7e8a4ebb8556be2e',1,1798599474679192,0,2,5,-8553543263917045638,NULL,'bm25',NULL,1,1.0,NULL,'007','1','108c1d20',1,'"saline rice"','["Почва и вода","Soils","Water"]','rice	salin','soil	water	вода	и	почва',0,NULL,8);
INSERT INTO "reports" VALUES(3,3,'row-ad2305f901caf50f55e7',1,1798599474679192,2,0,1,8049394602083817424,NULL,'bm25',1,1,1.0,7.0,'d2','2','108c1d20',1,'"coral fishing"','["Coral reefs and fishing","Corals"]','coral	fish','coral	fish	reef',0,NULL,8);
INSERT INTO "reports" VALUES(3,4,'row-b23ed4cffcc6d6a9e20d',0,1798599474679192,0,2,5,8049394602083817424,NULL,'bm25',NULL,1,0.0,NULL,'d3','2','108c1d20',1,'"coral fishing"','["El café y el agua","Café","Water"]','coral	fish','agua	cafe	el	water	y',0,NULL,8);
INSERT INTO "reports" VALUES(3,5,'row-150bc129ff5a4d3e5ee0',0,1798599474679192,0,2,3,-8553543263917045638,NULL,'bm25',1,1,NULL,5.5,'d2','1','108c1d20',1,'"saline rice"','["Coral reefs and fishing","Corals"]','rice	salin','coral	fish	reef',0,NULL,8);
INSERT INTO "reports" VALUES(3,6,'row-a1c6c48345303b5e854a',0,1798599474679192,0,2,5,8049394602083817424,NULL,'bm25',2,1,NULL,3.0,'007','2','108c1d20',1,'"coral fishing"','["Почва и вода","Soils","Water"]','coral	fish','soil	water	вода	и	почва',0,NULL,8);
CREATE TABLE run_answers (
	collection_id INTEGER NOT NULL, 
	run_seq INTEGER NOT NULL, 
	block INTEGER NOT NULL, 
	answers BLOB NOT NULL, 
	PRIMARY KEY (collection_id, run_seq, block)
);
INSERT INTO "run_answers" VALUES(1,1,0,X'78018B8E8E564A31528AD5C92BCDC9C146C4EA4054E828A5181254668C4F452C00CE39257E');
INSERT INTO "run_answers" VALUES(1,2,0,X'78018B8E8E564A3154D2514A31528AD5C92BCDC9C146C4EAC09519135086C7905800BBAC25A9');
INSERT INTO "run_answers" VALUES(1,3,0,X'78018B8E8E564A3152D2514A31548AD5C92BCDC9C146C4EA809411A3026890313E8362015ADA2682');
CREATE TABLE run_rankings (
	collection_id INTEGER NOT NULL, 
	run_seq INTEGER NOT NULL, 
	lengths BLOB NOT NULL, 
	milliseconds BLOB NOT NULL, 
	document_keys BLOB NOT NULL, 
	PRIMARY KEY (collection_id, run_seq)
);
INSERT INTO "run_rankings" VALUES(1,1,X'010000000200000001000000',X'000000000000F87F000000000000F87F000000000000F87F',X'B42C3E6F12633C41B42C3E6F12633C41FCD38EB77616F22723F394DE532DE200');
INSERT INTO "run_rankings" VALUES(1,2,X'020000000200000000000000',X'000000000000F87F000000000000F87F000000000000F87F',X'FCD38EB77616F227B42C3E6F12633C41FCD38EB77616F22723F394DE532DE200');
INSERT INTO "run_rankings" VALUES(1,3,X'020000000100000002000000',X'000000000000F87F000000000000F87F000000000000F87F',X'B42C3E6F12633C41FCD38EB77616F227FCD38EB77616F227FCD38EB77616F22723F394DE532DE200');
CREATE TABLE runs (
	seq INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	collection_id INTEGER NOT NULL, 
	set_id INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	engine TEXT NOT NULL, 
	ran_at BIGINT NOT NULL, 
	acceptance INTEGER, 
	empty_queries INTEGER NOT NULL, 
	failed_queries INTEGER NOT NULL, 
	depth INTEGER NOT NULL
);
INSERT INTO "runs" VALUES(1,1,1,'first','live',1740787200000000,NULL,0,0,2);
INSERT INTO "runs" VALUES(2,1,1,'second','live',1740873600000000,NULL,1,0,2);
INSERT INTO "runs" VALUES(3,1,1,'trial','new',1740960000000000,NULL,0,0,2);
CREATE TABLE scored_by_import (
	collection_id INTEGER NOT NULL, 
	import_id INTEGER NOT NULL, 
	seq BIGINT NOT NULL, 
	PRIMARY KEY (collection_id, import_id, seq)
)
 WITHOUT ROWID

;
CREATE TABLE secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "secrets" VALUES('reporter','9cf545fa1bc46dd12e1bd283688c6af25a64f2b13c426df5dbf3b3903a933ced');
CREATE TABLE sessions (
	digest TEXT NOT NULL, 
	key_id TEXT NOT NULL, 
	expires_at BIGINT NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE set_queries (
	collection_id INTEGER NOT NULL, 
	set_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	"query" TEXT NOT NULL, 
	query_id TEXT, 
	searches BIGINT, 
	wanted TEXT, 
	kind TEXT, 
	skipped BOOLEAN NOT NULL, 
	PRIMARY KEY (collection_id, set_id, position)
)
 WITHOUT ROWID

;
INSERT INTO "set_queries" VALUES(1,1,0,'coral','c',NULL,NULL,NULL,0);
INSERT INTO "set_queries" VALUES(1,1,1,'rice',NULL,7,NULL,NULL,0);
INSERT INTO "set_queries" VALUES(1,1,2,'café',NULL,NULL,'["d3"]',NULL,0);
CREATE TABLE vocabularies (
	collection_id INTEGER NOT NULL, 
	entries TEXT NOT NULL, 
	PRIMARY KEY (collection_id)
);
CREATE UNIQUE INDEX reports_id ON reports (collection_id, id);
CREATE INDEX reports_pending ON reports (collection_id, document_id) WHERE a IS NULL;
CREATE UNIQUE INDEX runs_id ON runs (collection_id, id);
CREATE INDEX runs_set ON runs (collection_id, set_id, ran_at);
CREATE INDEX sessions_key ON sessions (key_id, expires_at);
CREATE INDEX imports_collection ON imports (collection_id, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('collections',3);
INSERT INTO "sqlite_sequence" VALUES('imports',11);
INSERT INTO "sqlite_sequence" VALUES('query_sets',1);
INSERT INTO "sqlite_sequence" VALUES('runs',3);
COMMIT;
