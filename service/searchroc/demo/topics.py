"""The subjects of the simulated library.

Concepts are separated by commas, and the wordings of one concept by a bar. The first wording is the
one a cataloguer uses.
"""

from dataclasses import dataclass

Concept = tuple[str, ...]


@dataclass(frozen=True)
class Discipline:
    name: str
    subjects: tuple[Concept, ...]
    aspects: tuple[Concept, ...]
    settings: tuple[Concept, ...]


def _concepts(text: str) -> tuple[Concept, ...]:
    return tuple(tuple(concept.split("|")) for concept in text.split(", "))


def _discipline(name: str, *, subjects: str, aspects: str, settings: str) -> Discipline:
    return Discipline(name, _concepts(subjects), _concepts(aspects), _concepts(settings))


DISCIPLINES = (
    _discipline(
        "agriculture",
        subjects="soil salinity|salt stress, drip irrigation|trickle watering, maize hybrids|corn crosses, "
        "crop rotation|sequential planting, pest control|insect suppression, organic fertilizer|manure, "
        "cattle grazing|livestock pasture, seed banks|germplasm collections, agroforestry|tree intercropping",
        aspects="management|stewardship, economics|costs, field trials|plot experiments, "
        "environmental impact|ecological effects, modelling|simulation, mapping|remote sensing",
        settings="rice farms, the Andes, dry lands, East Africa, smallholdings, the Mekong delta",
    ),
    _discipline(
        "medicine",
        subjects="heart attack|myocardial infarction, hypertension|high blood pressure, "
        "kidney failure|renal insufficiency, lung cancer|pulmonary carcinoma, diabetes|hyperglycaemia, "
        "malaria|Plasmodium infection, stroke|cerebral ischaemia, dementia|cognitive decline, "
        "cystic fibrosis|mucoviscidosis, influenza|seasonal flu",
        aspects="treatment|therapy, diagnosis|detection, epidemiology|prevalence, "
        "risk factors|causes, genetics|heredity, prognosis|outcomes",
        settings="women, older adults, primary care, rural clinics, Latin America, city hospitals",
    ),
    _discipline(
        "computer science",
        subjects="neural networks|deep learning, information retrieval|search engines, "
        "relational databases|SQL servers, cryptography|encryption, compilers|code generators, "
        "computer vision|image recognition, cloud computing|hosted infrastructure, "
        "machine translation|multilingual text conversion, operating systems|kernels",
        aspects="evaluation|benchmarking, design|architecture, security|vulnerabilities, "
        "performance|efficiency, formal verification|correctness proofs, applications|uses",
        settings="mobile devices, digital libraries, health care, industry, data centres, robotics",
    ),
    _discipline(
        "history",
        subjects="the slave trade|human bondage, the Black Death|bubonic plague, "
        "colonial rule|imperial government, peasant revolts|agrarian uprisings, "
        "craft guilds|artisan brotherhoods, piracy|privateering, monasteries|religious houses, "
        "railways|steam trains, women's suffrage|the female franchise",
        aspects="origins|beginnings, legacy|aftermath, archival sources|written records, "
        "historiography|interpretations, politics|power struggles, images|depictions",
        settings="Spain, the Ottoman Empire, the Caribbean, France, North Africa, England",
    ),
    _discipline(
        "economics",
        subjects="inflation|rising prices, bank regulation|financial supervision, "
        "minimum wages|pay floors, public debt|sovereign borrowing, unemployment|joblessness, "
        "microcredit|small loans, tariffs|import duties, pensions|retirement income, "
        "tax evasion|fiscal fraud",
        aspects="measurement|estimation, forecasting|prediction, determinants|drivers, "
        "welfare effects|social consequences, theory|models, political economy|politics",
        settings="emerging markets, the euro area, Mexico, Japan, recessions, island states",
    ),
    _discipline(
        "ecology",
        subjects="coral reefs|atolls, wetlands|marshes, tropical forests|jungles, "
        "migratory birds|avian flyways, wild bees|native pollinators, sea turtles|marine chelonians, "
        "grasslands|savannas, freshwater fish|river ichthyofauna, mangroves|tidal woodlands",
        aspects="conservation|protection, monitoring|surveillance, restoration|recovery, "
        "biodiversity|species richness, decline|loss, climate sensitivity|warming responses",
        settings="Brazil, Southeast Asia, national parks, Australia, Central America, Madagascar",
    ),
    _discipline(
        "education",
        subjects="distance learning|online courses, literacy|reading skills, "
        "teacher training|educator preparation, bilingual schooling|language immersion, "
        "standardized tests|national examinations, mathematics teaching|numeracy instruction, "
        "school dropout|early leaving, peer tutoring|student mentoring",
        aspects="assessment|appraisal, policy|governance, inequality|disparities, "
        "perceptions|views, case studies|examples, funding|finance",
        settings="universities, rural districts, Finland, Colombia, refugee camps, adult colleges",
    ),
    _discipline(
        "psychology",
        subjects="working memory|short-term recall, depression|low mood, anxiety|chronic worry, "
        "sleep disorders|insomnia, addiction|substance dependence, attention|concentration, "
        "decision making|choice behaviour, grief|bereavement, empathy|compassion",
        aspects="neuroscience|brain mechanisms, development|emergence, psychometrics|rating scales, "
        "longitudinal studies|cohort surveys, sex differences|gender gaps, theories|accounts",
        settings="adolescents, the workplace, twins, athletes, later life, undergraduates",
    ),
    _discipline(
        "engineering",
        subjects="solar panels|photovoltaic modules, wind turbines|aerogenerators, "
        "reinforced concrete|ferrocement, lithium batteries|rechargeable cells, "
        "suspension bridges|cable spans, sewage plants|wastewater works, heat pumps|thermal exchangers, "
        "electric vehicles|plug-in cars, pipelines|gas mains",
        aspects="reliability|durability, maintenance|repair, optimization|tuning, "
        "inspection|testing, safety|hazards, life cycle|carbon footprint",
        settings="cold climates, seismic zones, coastal towns, deserts, megacities, remote villages",
    ),
    _discipline(
        "literature",
        subjects="the novel|long fiction, lyric poetry|verse, folk tales|oral legends, "
        "autobiography|life writing, tragedy|serious drama, satire|parody, "
        "travel narratives|voyage journals, comics|graphic storytelling, detective stories|crime thrillers",
        aspects="criticism|close readings, reception|readership, censorship|suppression, "
        "translation|foreign versions, style|rhetoric, publishing|printing",
        settings="Argentina, Russia, the nineteenth century, Ireland, West Africa, exile",
    ),
    _discipline(
        "law",
        subjects="copyright|authors' rights, data protection|privacy, asylum|refugee status, "
        "land tenure|property ownership, free speech|freedom of expression, child custody|guardianship, "
        "antitrust|competition rules, collective bargaining|union negotiation",
        aspects="reform|modernization, enforcement|implementation, litigation|court disputes, "
        "principles|foundations, limits|boundaries, comparative analysis|international survey",
        settings="the European Union, India, Canada, South Africa, federal states, Chile",
    ),
    _discipline(
        "earth sciences",
        subjects="earthquakes|seismic events, volcanic eruptions|magma outbursts, glaciers|ice fields, "
        "groundwater|aquifers, landslides|slope failures, floods|inundations, "
        "hurricanes|tropical cyclones, coastal erosion|shoreline retreat, drought|rainfall deficits",
        aspects="dynamics|mechanics, satellite observation|orbital imaging, chronology|dating, "
        "numerical models|simulations, variability|fluctuations, atlas|maps",
        settings="the Pacific rim, New Zealand, the Holocene, Peru, North America, Indonesia",
    ),
)

# Asked often, but the catalogue has nothing on them: each with the subject that its words bring up.
UNANSWERABLE_QUERIES = {
    "bank holiday opening hours": "bank regulation",
    "borrow a memory stick": "working memory",
    "past examinations with answers": "standardized tests",
    "food banks near campus": "seed banks",
    "swimming stroke technique": "stroke",
}

SAMPLE_QUERIES = (
    "soil salinity rice farms",
    "malaria diagnosis",
    "coral reefs restoration",
    "information retrieval evaluation",
    "copyright reform",
    "slave trade Caribbean",
)
