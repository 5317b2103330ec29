"""Fixed limits on files, beyond those on the records that they hold."""

RECORD_CHARACTERS = 4_000_000  # a line, CSV row, JSON object or MARCXML record; fits any exported report
COLUMNS = 1_000  # of a table, and keys of a JSON object
HEADER_ROWS = 50  # how far down a table's header is looked for
REPORT_ROWS = 2_000  # how far down a report of several tables that of searches is looked for
SHEETS = 100
SHEET_ROWS = 1_048_576  # Excel's own limit
WORKBOOK_PARTS = 10_000
XML_DEPTH = 50
MARC_RECORD_BYTES = 99_999  # the most that a leader can state
