def calls_with(client, name):
    client.put_query_set(name, "scored", ["soil", "rice"])
    client.post_run(name, "scored", id="only", engine="live", results=[{"query": "soil", "documents": [{"id": "a"}]}])
    runs = {"baseline": "live", "candidate": "only"}
    yield "run", ([name, "only"], {"k": 5})
    yield "run_queries", ([name, "only"], {"show": "empty"})
    yield "run_history", ([name, "scored"], {})
    yield "compare_runs", ([name, "scored"], runs)
    yield "standing", ([name], {})
    yield "check_runs", ([name, "scored"], {})
    yield "query_results", ([name, "scored"], runs | {"query": "soil"})
    yield "to_judge", ([name, "scored"], runs)
    client.delete_query_set(name, "scored")
