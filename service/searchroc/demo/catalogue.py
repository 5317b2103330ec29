"""The simulated library's subjects, and its records, each with the topics that it is really about.

Concepts are separated by commas, and the wordings of one concept by a bar. The first wording is the
one a cataloguer uses.
"""

from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from searchroc.schemas.documents import Document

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


_TITLES = (
    "{aspect} of {subject}",
    "{subject}: {aspect}",
    "{subject} in {setting}",
    "{aspect} of {subject} in {setting}",
    "{aspect} of {subject} in {setting}",
    "{subject} in {setting}: {aspect}",
)
_TITLES_WITH_ASIDE = (
    "{subject} and {aside}",
    "{aspect} of {subject} and {aside}",
    "{subject} and {aside} in {setting}",
    "{aspect} of {subject} in {setting}, with notes on {aside}",
)
_SUBTITLES = (
    "an introduction",
    "a handbook",
    "a critical review",
    "new perspectives",
    "selected essays",
    "methods and evidence",
    "a guide for students and practitioners",
    "proceedings of an international conference",
    "lessons from three decades of research",
    "open questions and directions for future work",
)
_FORMS = ("textbooks", "theses", "congresses", "bibliography", "technical reports")
# Surnames that nobody bears, made of the parts of a book and some silly endings.
_SURNAMES = tuple(
    start + end
    for start in ("Folio", "Quarto", "Margin", "Vellum", "Colophon", "Flyleaf", "Errata", "Serif", "Glossary", "Recto")
    for end in ("whistle", "wobble", "snout", "puddle", "sprocket", "noodle", "thimble", "waffle", "biscuit", "gizmo")
)
_YEARS = range(1975, 2025)


@dataclass(frozen=True, slots=True)
class Holding:
    """A record, and what a reader would find on opening the work."""

    id: str
    record: Document
    text: str
    """Title and keywords in lower case, as a keyword engine reads them."""
    subject: Concept
    aspect: Concept
    setting: Concept
    aside: Concept | None
    """A second subject that the record names but the work only touches."""
    quality: float


def simulate_catalogue(size: int, random: Random) -> list[Holding]:
    disciplines = random.choices(DISCIPLINES, [len(each.subjects) for each in DISCIPLINES], k=size)
    # Authors and years have a generator of their own, so that they have no bearing on topics and reports.
    imprints = Random(size)
    return [_holding(f"doc-{number:05}", each, random, imprints) for number, each in enumerate(disciplines, 1)]


def choose_wording(concept: Concept, random: Random, *, usual: float) -> str:
    """The cataloguer's wording with probability `usual`, otherwise the synonym."""
    return concept[0] if random.random() < usual else concept[-1]


def _holding(identifier: str, discipline: Discipline, random: Random, imprints: Random) -> Holding:
    subject = random.choice(discipline.subjects)
    aspect = random.choice(discipline.aspects)
    setting = random.choice(discipline.settings)
    other = random.choice(discipline.subjects)
    aside = other if other != subject and random.random() < 0.25 else None

    subject_wording = choose_wording(subject, random, usual=0.9)
    aspect_wording = choose_wording(aspect, random, usual=0.9)
    title = random.choice(_TITLES_WITH_ASIDE if aside else _TITLES).format(
        subject=subject_wording, aspect=aspect_wording, setting=setting[0], aside=aside and aside[0]
    )
    if ":" not in title and random.random() < 0.4:
        title += f": {random.choice(_SUBTITLES)}"

    # Cataloguing is uneven, so a record may name less than the work covers.
    headings = (
        (choose_wording((subject[0], subject_wording), random, usual=0.3), 1.0),
        (aspect_wording, 0.7),
        (setting[0], 0.6),
        (discipline.name, 0.25),
        (random.choice(_FORMS), 0.15),
    )
    keywords = [heading.removeprefix("the ") for heading, chance in headings if random.random() < chance]
    mention = f" It mentions {aside[0]} in passing." if aside else ""
    record = Document(
        id=identifier,
        title=title[0].upper() + title[1:],
        keywords=keywords,
        author=f"{imprints.choice(_SURNAMES)}, {imprints.choice(ascii_uppercase)}.",
        year=imprints.choice(_YEARS),
        summary=f"A simulated work on the {aspect[0]} of {subject[0]} in {setting[0]}.{mention}",
    )
    text = " ".join([title, *keywords]).lower()
    return Holding(identifier, record, text, subject, aspect, setting, aside, random.gauss(0, 1))
