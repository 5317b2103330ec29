SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.api_keys (
    id text NOT NULL,
    digest text NOT NULL,
    role text NOT NULL,
    collection text,
    label text,
    created_at bigint NOT NULL,
    revoked_at bigint
);
CREATE TABLE public.changes (
    collection_id integer NOT NULL,
    revision bigint NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE public.collections (
    id integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    analyzer text NOT NULL,
    dimensions integer,
    measure text NOT NULL,
    threshold double precision NOT NULL,
    retention_days integer,
    simulated boolean NOT NULL,
    created_at bigint NOT NULL,
    space_revision bigint DEFAULT '0'::bigint NOT NULL,
    revision bigint DEFAULT '0'::bigint NOT NULL,
    catalogue_revision bigint DEFAULT '0'::bigint NOT NULL,
    last_seq bigint DEFAULT '0'::bigint NOT NULL,
    counted_seq bigint DEFAULT '0'::bigint NOT NULL,
    scored_count bigint DEFAULT '0'::bigint NOT NULL,
    pending_count bigint DEFAULT '0'::bigint NOT NULL,
    descriptor_count bigint DEFAULT '0'::bigint NOT NULL,
    document_count bigint DEFAULT '0'::bigint NOT NULL,
    analyzer_version integer DEFAULT 1 NOT NULL,
    catalogue_side integer DEFAULT 1 NOT NULL
);
CREATE SEQUENCE public.collections_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.collections_id_seq OWNED BY public.collections.id;
CREATE TABLE public.descriptors (
    collection_id integer NOT NULL,
    term text NOT NULL COLLATE pg_catalog."C",
    uses bigint NOT NULL
);
CREATE TABLE public.documents (
    catalogue_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL,
    details text,
    import_id integer
);
CREATE TABLE public.earlier_documents (
    replaced_by integer NOT NULL,
    was_removed boolean NOT NULL,
    collection_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL,
    details text,
    import_id integer
);
CREATE TABLE public.earlier_reports (
    replaced_by integer NOT NULL,
    collection_id integer NOT NULL,
    seq bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    relevant boolean NOT NULL,
    reported_at bigint NOT NULL,
    a integer,
    b integer,
    c integer,
    query_key bigint NOT NULL,
    reporter bigint,
    engine text,
    rank integer,
    from_run boolean NOT NULL,
    grade double precision,
    score double precision,
    document_id text COLLATE pg_catalog."C",
    query_id text,
    submitted_by text,
    from_catalogue boolean NOT NULL,
    query text NOT NULL,
    document text,
    query_descriptors text NOT NULL,
    document_descriptors text,
    from_staff boolean NOT NULL,
    scores text,
    import_id integer
);
CREATE TABLE public.imports (
    id integer NOT NULL,
    collection_id integer NOT NULL,
    kind text NOT NULL,
    imported_at bigint NOT NULL,
    key_id text,
    label text,
    format text NOT NULL,
    last_seq bigint NOT NULL,
    created bigint NOT NULL,
    replaced bigint NOT NULL,
    removed bigint NOT NULL,
    is_kept boolean NOT NULL,
    undone_at bigint
);
CREATE SEQUENCE public.imports_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.imports_id_seq OWNED BY public.imports.id;
CREATE TABLE public.query_sets (
    id integer NOT NULL,
    collection_id integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    size integer NOT NULL,
    known_items integer NOT NULL,
    created_at bigint NOT NULL
);
CREATE SEQUENCE public.query_sets_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.query_sets_id_seq OWNED BY public.query_sets.id;
CREATE TABLE public.reports (
    collection_id integer NOT NULL,
    seq bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    relevant boolean NOT NULL,
    reported_at bigint NOT NULL,
    a integer,
    b integer,
    c integer,
    query_key bigint NOT NULL,
    reporter bigint,
    engine text,
    rank integer,
    from_run boolean NOT NULL,
    grade double precision,
    score double precision,
    document_id text COLLATE pg_catalog."C",
    query_id text,
    submitted_by text,
    from_catalogue boolean NOT NULL,
    query text NOT NULL,
    document text,
    query_descriptors text NOT NULL,
    document_descriptors text,
    from_staff boolean DEFAULT false NOT NULL,
    scores text,
    import_id integer
);
CREATE TABLE public.run_answers (
    collection_id integer NOT NULL,
    run_seq integer NOT NULL,
    block integer NOT NULL,
    answers bytea NOT NULL
);
CREATE TABLE public.run_rankings (
    collection_id integer NOT NULL,
    run_seq integer NOT NULL,
    lengths bytea NOT NULL,
    milliseconds bytea NOT NULL,
    document_keys bytea NOT NULL
);
CREATE TABLE public.runs (
    seq integer NOT NULL,
    collection_id integer NOT NULL,
    set_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    engine text NOT NULL,
    ran_at bigint NOT NULL,
    acceptance integer,
    empty_queries integer NOT NULL,
    failed_queries integer NOT NULL,
    depth integer NOT NULL
);
CREATE SEQUENCE public.runs_seq_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.runs_seq_seq OWNED BY public.runs.seq;
CREATE TABLE public.scored_by_import (
    collection_id integer NOT NULL,
    import_id integer NOT NULL,
    seq bigint NOT NULL
);
CREATE TABLE public.secrets (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.sessions (
    digest text NOT NULL COLLATE pg_catalog."C",
    key_id text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.set_queries (
    collection_id integer NOT NULL,
    set_id integer NOT NULL,
    "position" integer NOT NULL,
    query text NOT NULL,
    query_id text,
    searches bigint,
    wanted text,
    kind text,
    skipped boolean NOT NULL
);
CREATE TABLE public.vocabularies (
    collection_id integer NOT NULL,
    entries text NOT NULL
);
ALTER TABLE ONLY public.collections ALTER COLUMN id SET DEFAULT nextval('public.collections_id_seq'::regclass);
ALTER TABLE ONLY public.imports ALTER COLUMN id SET DEFAULT nextval('public.imports_id_seq'::regclass);
ALTER TABLE ONLY public.query_sets ALTER COLUMN id SET DEFAULT nextval('public.query_sets_id_seq'::regclass);
ALTER TABLE ONLY public.runs ALTER COLUMN seq SET DEFAULT nextval('public.runs_seq_seq'::regclass);
INSERT INTO public.alembic_version VALUES
	('0006');
INSERT INTO public.api_keys VALUES
	('72e567d2', '7ea50e2f34005be9797f9775db426370f6f4ce5eab30bc00871985452a9e1e62', 'admin', NULL, 'Made up', 1798599481630425, NULL),
	('d21bed19', '0809fa224c76d9342cfb54e8646f6958c16b5f52e58c0138d0459324d9c6f1c6', 'read', NULL, 'Made up', 1798599489112364, NULL),
	('7566a248', 'e5294090af5c5b573a24d91eee97830afadb57c58c896663e975ac14190695a3', 'submit', NULL, 'Made up', 1798599493977941, NULL),
	('2bd9a331', '26e60411c89c0bba7ef5f16587df4e5433d23d647fce73041782c236da870afb', 'staff', NULL, 'Made up', 1798599499800785, NULL),
	('bf0b2b65', '44dff25c0a4d1e058e5867e268423244e2d4e68699033296c23a00dfd06c8c6e', 'read', 'plain', NULL, 1798599505716696, NULL),
	('ec840192', 'bae016a8416a8b01cf6f3e7e93caf1b01d354662944b0b40c271f52454ae7620', 'admin', NULL, NULL, 1798599510975770, 1798599515256581);
INSERT INTO public.changes VALUES
	(1, 11, 17),
	(1, 13, 5),
	(1, 13, 1);
INSERT INTO public.collections VALUES
	(3, 'trec', 'english', NULL, 'jaccard', 0.6, NULL, false, 1798599528216712, 0, 1, 1, 6, 6, 6, 0, 16, 4, 2, 1),
	(2, 'expiring', 'english', NULL, 'jaccard', 0.6, 36500, false, 1798599527995913, 0, 8, 1, 18, 18, 18, 0, 17, 4, 2, 1),
	(1, 'library', 'english', NULL, 'jaccard', 0.6, NULL, false, 1798599527402524, 0, 13, 1, 19, 18, 18, 1, 19, 4, 2, 1);
INSERT INTO public.descriptors VALUES
	(1, 'post', 6),
	(2, 'salin', 10),
	(2, 'soil', 10),
	(2, 'salt', 7),
	(2, 'toler', 7),
	(2, 'вода', 3),
	(2, 'почва', 3),
	(2, 'и', 3),
	(2, 'water', 6),
	(2, 'fish', 8),
	(1, 'вода', 1),
	(1, 'и', 1),
	(1, 'почва', 1),
	(2, 'coral', 8),
	(2, 'reef', 5),
	(2, 'y', 3),
	(2, 'cafe', 3),
	(2, 'el', 3),
	(2, 'agua', 3),
	(1, 'correct', 2),
	(1, 'rice', 15),
	(1, 'soil', 10),
	(1, 'salin', 9),
	(1, 'salt', 9),
	(1, 'y', 2),
	(1, 'cafe', 2),
	(1, 'el', 2),
	(1, 'agua', 2),
	(1, 'water', 3),
	(2, 'post', 6),
	(1, 'toler', 9),
	(1, 'fish', 6),
	(1, 'reef', 6),
	(1, 'coral', 8),
	(1, 'click', 2),
	(3, 'rice', 4),
	(3, 'salin', 4),
	(3, 'soil', 3),
	(3, 'salt', 1),
	(3, 'toler', 1),
	(3, 'вода', 2),
	(3, 'почва', 2),
	(3, 'и', 2),
	(3, 'water', 3),
	(3, 'fish', 5),
	(3, 'coral', 5),
	(3, 'reef', 2),
	(3, 'y', 1),
	(3, 'cafe', 1),
	(3, 'el', 1),
	(3, 'agua', 1),
	(2, 'rice', 16);
INSERT INTO public.documents VALUES
	(1, '007', '["Почва и вода","Soils","Water"]', NULL, 1),
	(1, 'd1', '["Salt tolerance in rice","Saline soils","Rice"]', NULL, 1),
	(1, 'd2', '["Coral reefs and fishing","Corals"]', NULL, 1),
	(1, 'd3', '["El café y el agua","Café","Water"]', NULL, 1),
	(2, '007', '["Почва и вода","Soils","Water"]', NULL, 2),
	(2, 'd1', '["Salt tolerance in rice","Saline soils","Rice"]', NULL, 2),
	(2, 'd2', '["Coral reefs and fishing","Corals"]', NULL, 2),
	(2, 'd3', '["El café y el agua","Café","Water"]', NULL, 2),
	(3, '007', '["Почва и вода","Soils","Water"]', NULL, 3),
	(3, 'd1', '["Salt tolerance in rice","Saline soils","Rice"]', NULL, 3),
	(3, 'd2', '["Coral reefs and fishing","Corals"]', NULL, 3),
	(3, 'd3', '["El café y el agua","Café","Water"]', NULL, 3);
INSERT INTO public.earlier_reports VALUES
	(11, 1, 17, 'a', true, 1798599529921048, 0, 1, 5, 6296925710551534056, NULL, NULL, NULL, false, 3, NULL, 'd1', NULL, '72e567d2', true, '"corrected"', '["Salt tolerance in rice","Saline soils","Rice"]', 'correct', 'rice	salin	salt	soil	toler', false, NULL, 10);
INSERT INTO public.imports VALUES
	(1, 1, 'documents', 1798599527889593, '72e567d2', NULL, 'csv', 0, 4, 0, 0, true, NULL),
	(2, 2, 'documents', 1798599528145473, '72e567d2', NULL, 'csv', 0, 4, 0, 0, true, NULL),
	(3, 3, 'documents', 1798599528370488, '72e567d2', NULL, 'csv', 0, 4, 0, 0, true, NULL),
	(4, 1, 'reports', 1798599528950800, '72e567d2', NULL, 'csv', 6, 6, 0, 0, true, NULL),
	(5, 2, 'reports', 1798599529139427, '72e567d2', NULL, 'csv', 6, 6, 0, 0, true, NULL),
	(6, 1, 'reports', 1798599529342442, '72e567d2', NULL, 'csv', 12, 2, 0, 0, true, NULL),
	(7, 1, 'reports', 1798599529529375, '72e567d2', NULL, 'csv', 14, 2, 0, 0, true, NULL),
	(8, 3, 'reports', 1798599529656683, '72e567d2', NULL, 'trec', 0, 6, 0, 0, true, NULL),
	(9, 2, 'reports', 1798599529750330, '72e567d2', NULL, 'trec', 12, 6, 0, 0, true, NULL),
	(10, 1, 'reports', 1798599529921118, '72e567d2', NULL, 'csv', 16, 2, 0, 0, true, NULL),
	(11, 1, 'reports', 1798599530082464, '72e567d2', NULL, 'csv', 18, 0, 1, 0, true, NULL);
INSERT INTO public.query_sets VALUES
	(1, 1, 'popular', 3, 1, 1798599530320211);
INSERT INTO public.reports VALUES
	(1, 2, 'graded', true, 1740787200000000, 0, 1, 3, -5759385740851408270, NULL, NULL, NULL, false, 2, NULL, 'd2', NULL, '72e567d2', true, '"posted"', '["Coral reefs and fishing","Corals"]', 'post', 'coral	fish	reef', false, NULL, NULL),
	(1, 3, 'high', true, 1740787200000000, 0, 1, 5, -5759385740851408270, NULL, NULL, NULL, false, 8, NULL, 'd3', NULL, '72e567d2', true, '"posted"', '["El café y el agua","Café","Water"]', 'post', 'agua	cafe	el	water	y', false, NULL, NULL),
	(1, 4, 'stated-reader', true, 1740787200000000, 0, 1, 5, -5759385740851408270, NULL, NULL, NULL, false, 5, NULL, '007', NULL, '72e567d2', true, '"posted"', '["Почва и вода","Soils","Water"]', 'post', 'soil	water	вода	и	почва', false, NULL, NULL),
	(1, 6, '7b0e5c1a-3f52-4d8e-9a41-6c2d8f0b1e37', true, 1740787200000000, 0, 1, 3, -5759385740851408270, NULL, NULL, NULL, false, 100, NULL, 'd2', NULL, '7566a248', true, '"posted"', '["Coral reefs and fishing","Corals"]', 'post', 'coral	fish	reef', false, NULL, NULL),
	(2, 1, 'ungraded', true, 1740787200000000, 0, 1, 5, -5759385740851408270, 5989679095171131604, 'live', 1, false, NULL, NULL, 'd1', NULL, '72e567d2', true, '"posted"', '["Salt tolerance in rice","Saline soils","Rice"]', 'post', 'rice	salin	salt	soil	toler', false, NULL, NULL),
	(2, 2, 'graded', true, 1740787200000000, 0, 1, 3, -5759385740851408270, NULL, NULL, NULL, false, 2, NULL, 'd2', NULL, '72e567d2', true, '"posted"', '["Coral reefs and fishing","Corals"]', 'post', 'coral	fish	reef', false, NULL, NULL),
	(2, 3, 'high', true, 1740787200000000, 0, 1, 5, -5759385740851408270, NULL, NULL, NULL, false, 8, NULL, 'd3', NULL, '72e567d2', true, '"posted"', '["El café y el agua","Café","Water"]', 'post', 'agua	cafe	el	water	y', false, NULL, NULL),
	(2, 4, 'stated-reader', true, 1740787200000000, 0, 1, 5, -5759385740851408270, NULL, NULL, NULL, false, 5, NULL, '007', NULL, '72e567d2', true, '"posted"', '["Почва и вода","Soils","Water"]', 'post', 'soil	water	вода	и	почва', false, NULL, NULL),
	(2, 5, 'stated-staff', false, 1740787200000000, 0, 1, 5, -5759385740851408270, NULL, NULL, NULL, false, NULL, NULL, 'd1', NULL, '2bd9a331', true, '"posted"', '["Salt tolerance in rice","Saline soils","Rice"]', 'post', 'rice	salin	salt	soil	toler', true, NULL, NULL),
	(2, 6, '7b0e5c1a-3f52-4d8e-9a41-6c2d8f0b1e37', true, 1740787200000000, 0, 1, 3, -5759385740851408270, NULL, NULL, NULL, false, 100, NULL, 'd2', NULL, '7566a248', true, '"posted"', '["Coral reefs and fishing","Corals"]', 'post', 'coral	fish	reef', false, NULL, NULL),
	(1, 7, 'row-5c949f4f18a1f0d5c460', true, 1798599528950716, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, 4, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', false, NULL, 4),
	(1, 8, 'row-5c949f4f18a1f0d5c460-2', true, 1798599528950716, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, 2, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', false, NULL, 4),
	(1, 9, 'row-5c949f4f18a1f0d5c460-3', false, 1798599528950716, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, NULL, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', false, NULL, 4),
	(1, 10, 'row-f6dc9bd66c712eba19b9', true, 1798599528950716, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, 3, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', true, NULL, 4),
	(1, 11, 'row-decbebcc418030e607dd', false, 1798599528950716, 0, 1, 3, -3641687898059167772, NULL, NULL, NULL, false, 0, NULL, 'd2', NULL, '72e567d2', true, '"rice"', '["Coral reefs and fishing","Corals"]', 'rice', 'coral	fish	reef', false, NULL, 4),
	(1, 12, 'row-8457e0bfc3eeaeb5deb0', false, 1798599528950716, 0, 1, 5, -3641687898059167772, NULL, NULL, NULL, false, 1, NULL, 'd3', NULL, '72e567d2', true, '"rice"', '["El café y el agua","Café","Water"]', 'rice', 'agua	cafe	el	water	y', false, NULL, 4),
	(2, 7, 'row-5c949f4f18a1f0d5c460', true, 1798599529139344, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, 4, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', false, NULL, 5),
	(2, 8, 'row-5c949f4f18a1f0d5c460-2', true, 1798599529139344, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, 2, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', false, NULL, 5),
	(2, 9, 'row-5c949f4f18a1f0d5c460-3', false, 1798599529139344, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, NULL, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', false, NULL, 5),
	(2, 10, 'row-f6dc9bd66c712eba19b9', true, 1798599529139344, 1, 0, 4, -3641687898059167772, NULL, NULL, NULL, false, 3, NULL, 'd1', NULL, '72e567d2', true, '"rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice', 'rice	salin	salt	soil	toler', true, NULL, 5),
	(2, 11, 'row-decbebcc418030e607dd', false, 1798599529139344, 0, 1, 3, -3641687898059167772, NULL, NULL, NULL, false, 0, NULL, 'd2', NULL, '72e567d2', true, '"rice"', '["Coral reefs and fishing","Corals"]', 'rice', 'coral	fish	reef', false, NULL, 5),
	(2, 12, 'row-8457e0bfc3eeaeb5deb0', false, 1798599529139344, 0, 1, 5, -3641687898059167772, NULL, NULL, NULL, false, 1, NULL, 'd3', NULL, '72e567d2', true, '"rice"', '["El café y el agua","Café","Water"]', 'rice', 'agua	cafe	el	water	y', false, NULL, 5),
	(1, 13, 'row-3e2d92e91c5134856a7f', true, 1798599529342338, 1, 0, 2, 978588953123417651, -4955113427486044984, NULL, NULL, false, 2, NULL, 'd2', NULL, '72e567d2', true, '"coral"', '["Coral reefs and fishing","Corals"]', 'coral', 'coral	fish	reef', true, NULL, 6),
	(1, 14, 'row-9cd5ec6a6b6d48a7526d', false, 1798599529342338, 0, 1, 5, 978588953123417651, -4955113427486044984, NULL, NULL, false, 0, NULL, 'd1', NULL, '72e567d2', true, '"coral"', '["Salt tolerance in rice","Saline soils","Rice"]', 'coral', 'rice	salin	salt	soil	toler', true, NULL, 6),
	(1, 15, 'row-ca56a2e97d987dda94f9', true, 1798599529529287, 0, 1, 5, 936230210207051564, NULL, NULL, NULL, false, 40, NULL, 'd1', NULL, '72e567d2', true, '"clicked"', '["Salt tolerance in rice","Saline soils","Rice"]', 'click', 'rice	salin	salt	soil	toler', false, NULL, 7),
	(1, 16, 'row-f76db31d031f1b713db1', false, 1798599529529287, 0, 1, 3, 936230210207051564, NULL, NULL, NULL, false, 0, NULL, 'd2', NULL, '72e567d2', true, '"clicked"', '["Coral reefs and fishing","Corals"]', 'click', 'coral	fish	reef', false, NULL, 7),
	(3, 1, 'row-76db7ec3d821bbe93878', true, 1798599529656595, 2, 0, 3, -8553543263917045638, NULL, 'bm25', 2, true, 2, 4, 'd1', '1', '72e567d2', true, '"saline rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice	salin', 'rice	salin	salt	soil	toler', false, NULL, 8),
	(3, 2, 'row-4eaf7e8a4ebb8556be2e', true, 1798599529656595, 0, 2, 5, -8553543263917045638, NULL, 'bm25', NULL, true, 1, NULL, '007', '1', '72e567d2', true, '"saline rice"', '["Почва и вода","Soils","Water"]', 'rice	salin', 'soil	water	вода	и	почва', false, NULL, 8),
	(3, 3, 'row-ad2305f901caf50f55e7', true, 1798599529656595, 2, 0, 1, 8049394602083817424, NULL, 'bm25', 1, true, 1, 7, 'd2', '2', '72e567d2', true, '"coral fishing"', '["Coral reefs and fishing","Corals"]', 'coral	fish', 'coral	fish	reef', false, NULL, 8),
	(3, 4, 'row-b23ed4cffcc6d6a9e20d', false, 1798599529656595, 0, 2, 5, 8049394602083817424, NULL, 'bm25', NULL, true, 0, NULL, 'd3', '2', '72e567d2', true, '"coral fishing"', '["El café y el agua","Café","Water"]', 'coral	fish', 'agua	cafe	el	water	y', false, NULL, 8),
	(3, 5, 'row-150bc129ff5a4d3e5ee0', false, 1798599529656595, 0, 2, 3, -8553543263917045638, NULL, 'bm25', 1, true, NULL, 5.5, 'd2', '1', '72e567d2', true, '"saline rice"', '["Coral reefs and fishing","Corals"]', 'rice	salin', 'coral	fish	reef', false, NULL, 8),
	(3, 6, 'row-a1c6c48345303b5e854a', false, 1798599529656595, 0, 2, 5, 8049394602083817424, NULL, 'bm25', 2, true, NULL, 3, '007', '2', '72e567d2', true, '"coral fishing"', '["Почва и вода","Soils","Water"]', 'coral	fish', 'soil	water	вода	и	почва', false, NULL, 8),
	(2, 13, 'row-76db7ec3d821bbe93878', true, 1798599529750259, 2, 0, 3, -8553543263917045638, NULL, 'bm25', 2, true, 2, 4, 'd1', '1', '72e567d2', true, '"saline rice"', '["Salt tolerance in rice","Saline soils","Rice"]', 'rice	salin', 'rice	salin	salt	soil	toler', false, NULL, 9),
	(2, 14, 'row-4eaf7e8a4ebb8556be2e', true, 1798599529750259, 0, 2, 5, -8553543263917045638, NULL, 'bm25', NULL, true, 1, NULL, '007', '1', '72e567d2', true, '"saline rice"', '["Почва и вода","Soils","Water"]', 'rice	salin', 'soil	water	вода	и	почва', false, NULL, 9),
	(2, 15, 'row-ad2305f901caf50f55e7', true, 1798599529750259, 2, 0, 1, 8049394602083817424, NULL, 'bm25', 1, true, 1, 7, 'd2', '2', '72e567d2', true, '"coral fishing"', '["Coral reefs and fishing","Corals"]', 'coral	fish', 'coral	fish	reef', false, NULL, 9),
	(2, 16, 'row-b23ed4cffcc6d6a9e20d', false, 1798599529750259, 0, 2, 5, 8049394602083817424, NULL, 'bm25', NULL, true, 0, NULL, 'd3', '2', '72e567d2', true, '"coral fishing"', '["El café y el agua","Café","Water"]', 'coral	fish', 'agua	cafe	el	water	y', false, NULL, 9),
	(2, 17, 'row-150bc129ff5a4d3e5ee0', false, 1798599529750259, 0, 2, 3, -8553543263917045638, NULL, 'bm25', 1, true, NULL, 5.5, 'd2', '1', '72e567d2', true, '"saline rice"', '["Coral reefs and fishing","Corals"]', 'rice	salin', 'coral	fish	reef', false, NULL, 9),
	(2, 18, 'row-a1c6c48345303b5e854a', false, 1798599529750259, 0, 2, 5, 8049394602083817424, NULL, 'bm25', 2, true, NULL, 3, '007', '2', '72e567d2', true, '"coral fishing"', '["Почва и вода","Soils","Water"]', 'coral	fish', 'soil	water	вода	и	почва', false, NULL, 9),
	(1, 18, 'b', true, 1798599529921048, 0, 1, 3, 6296925710551534056, NULL, NULL, NULL, false, 4, NULL, 'd2', NULL, '72e567d2', true, '"corrected"', '["Coral reefs and fishing","Corals"]', 'correct', 'coral	fish	reef', false, NULL, 10),
	(1, 17, 'a', false, 1798599529921048, 0, 1, 5, 6296925710551534056, NULL, NULL, NULL, false, 1, NULL, 'd1', NULL, '72e567d2', true, '"corrected"', '["Salt tolerance in rice","Saline soils","Rice"]', 'correct', 'rice	salin	salt	soil	toler', false, NULL, 11),
	(1, 19, 'waits', true, 1798599530209868, NULL, NULL, NULL, -2659168268028540616, NULL, NULL, NULL, false, NULL, NULL, 'late', NULL, '72e567d2', true, '"late"', NULL, 'late', NULL, false, '{"semantic":0.25}', NULL),
	(1, 5, 'stated-staff', false, 1740787200000000, 0, 1, 5, -5759385740851408270, NULL, NULL, NULL, false, NULL, NULL, 'd1', NULL, '2bd9a331', true, '"posted"', '["Salt tolerance in rice","Saline soils","Rice"]', 'post', 'rice	salin	salt	soil	toler', true, '{"semantic":0.5}', NULL),
	(1, 1, 'ungraded', true, 1740787200000000, 0, 1, 5, -5759385740851408270, 5989679095171131604, 'live', 1, false, NULL, NULL, 'd1', NULL, '72e567d2', true, '"posted"', '["Salt tolerance in rice","Saline soils","Rice"]', 'post', 'rice	salin	salt	soil	toler', false, '{"semantic":0.75}', NULL);
INSERT INTO public.run_answers VALUES
	(1, 1, 0, '\x78018b8e8e564a31528ad5c92bcdc9c146c4ea4054e828a5181254668c4f452c00ce39257e'),
	(1, 2, 0, '\x78018b8e8e564a3154d2514a31528ad5c92bcdc9c146c4eac09519135086c7905800bbac25a9'),
	(1, 3, 0, '\x78018b8e8e564a3152d2514a31548ad5c92bcdc9c146c4ea809411a3026890313e8362015ada2682');
INSERT INTO public.run_rankings VALUES
	(1, 1, '\x010000000200000001000000', '\x000000000000f87f000000000000f87f000000000000f87f', '\xb42c3e6f12633c41b42c3e6f12633c41fcd38eb77616f22723f394de532de200'),
	(1, 2, '\x020000000200000000000000', '\x000000000000f87f000000000000f87f000000000000f87f', '\xfcd38eb77616f227b42c3e6f12633c41fcd38eb77616f22723f394de532de200'),
	(1, 3, '\x020000000100000002000000', '\x000000000000f87f000000000000f87f000000000000f87f', '\xb42c3e6f12633c41fcd38eb77616f227fcd38eb77616f227fcd38eb77616f22723f394de532de200');
INSERT INTO public.runs VALUES
	(1, 1, 1, 'first', 'live', 1740787200000000, NULL, 0, 0, 2),
	(2, 1, 1, 'second', 'live', 1740873600000000, NULL, 1, 0, 2),
	(3, 1, 1, 'trial', 'new', 1740960000000000, NULL, 0, 0, 2);
INSERT INTO public.secrets VALUES
	('reporter', '930352f1501f0af96d545147de2b2c66c25f29754c1e8f17b736ae6f3db61e56');
INSERT INTO public.set_queries VALUES
	(1, 1, 0, 'coral', 'c', NULL, NULL, NULL, false),
	(1, 1, 1, 'rice', NULL, 7, NULL, NULL, false),
	(1, 1, 2, 'café', NULL, NULL, '["d3"]', NULL, false);
SELECT pg_catalog.setval('public.collections_id_seq', 3, true);
SELECT pg_catalog.setval('public.imports_id_seq', 11, true);
SELECT pg_catalog.setval('public.query_sets_id_seq', 1, true);
SELECT pg_catalog.setval('public.runs_seq_seq', 3, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (collection_id, revision, seq);
ALTER TABLE ONLY public.collections
    ADD CONSTRAINT collections_name UNIQUE (name);
ALTER TABLE ONLY public.collections
    ADD CONSTRAINT collections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.descriptors
    ADD CONSTRAINT descriptors_pkey PRIMARY KEY (collection_id, term);
ALTER TABLE ONLY public.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (catalogue_id, id);
ALTER TABLE ONLY public.earlier_documents
    ADD CONSTRAINT earlier_documents_pkey PRIMARY KEY (collection_id, replaced_by, id);
ALTER TABLE ONLY public.earlier_reports
    ADD CONSTRAINT earlier_reports_pkey PRIMARY KEY (collection_id, id, replaced_by);
ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.query_sets
    ADD CONSTRAINT query_sets_name UNIQUE (collection_id, name);
ALTER TABLE ONLY public.query_sets
    ADD CONSTRAINT query_sets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (collection_id, seq);
ALTER TABLE ONLY public.run_answers
    ADD CONSTRAINT run_answers_pkey PRIMARY KEY (collection_id, run_seq, block);
ALTER TABLE ONLY public.run_rankings
    ADD CONSTRAINT run_rankings_pkey PRIMARY KEY (collection_id, run_seq);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (seq);
ALTER TABLE ONLY public.scored_by_import
    ADD CONSTRAINT scored_by_import_pkey PRIMARY KEY (collection_id, import_id, seq);
ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.set_queries
    ADD CONSTRAINT set_queries_pkey PRIMARY KEY (collection_id, set_id, "position");
ALTER TABLE ONLY public.vocabularies
    ADD CONSTRAINT vocabularies_pkey PRIMARY KEY (collection_id);
CREATE INDEX imports_collection ON public.imports USING btree (collection_id, id);
CREATE UNIQUE INDEX reports_id ON public.reports USING btree (collection_id, id);
CREATE INDEX reports_pending ON public.reports USING btree (collection_id, document_id) WHERE (a IS NULL);
CREATE UNIQUE INDEX runs_id ON public.runs USING btree (collection_id, id);
CREATE INDEX runs_set ON public.runs USING btree (collection_id, set_id, ran_at);
CREATE INDEX sessions_key ON public.sessions USING btree (key_id, expires_at);
