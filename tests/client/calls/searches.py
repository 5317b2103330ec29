def calls_with(client, name):
    yield "add_search", ([name], {"query": "soil salinity", "hits": 0})
    yield "import_searches", ([name, b"time,query,hits\n2026-03-02 10:15,coral reefs,3\n"], {})
    yield "search_trend", ([name], {"interval": "month"})
    yield "search_queries", ([name], {"show": "empty"})
    yield "director_report", ([name], {"last": "30d"})
    yield "queries_from_searches", ([name, "asked"], {"sample": 2})
    client.delete_query_set(name, "asked")
