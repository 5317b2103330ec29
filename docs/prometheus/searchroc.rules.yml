# The limits are examples. Set them from your own collection's trend.
groups:
  - name: searchroc-service
    rules:
      - alert: SearchrocDown
        expr: up{job="searchroc"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped: the service or its database is down, or the key is refused."

      # Both a share and a count, so that one failure on a quiet night wakes nobody.
      - alert: SearchrocFailingRequests
        expr: |
          sum by (instance) (increase(searchroc_http_requests_total{status=~"5.."}[15m])) > 5
          and
          sum by (instance) (increase(searchroc_http_requests_total{status=~"5.."}[15m]))
            / sum by (instance) (increase(searchroc_http_requests_total[15m])) > 0.05
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of requests to {{ $labels.instance }} fail; reports may be getting lost."

      - alert: SearchrocCollectionFailed
        expr: max by (collection) (searchroc_collection_failed) == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The figures of {{ $labels.collection }} cannot be computed, so its alerts are blind; see the log."

  - name: searchroc-reports
    rules:
      # Four days outlast a long weekend. Leave out collections that get no live reports: {collection!="archive"}.
      - alert: SearchrocSilent
        expr: time() - max by (collection) (searchroc_last_report_timestamp_seconds) > 4 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "No report has reached {{ $labels.collection }} for four days."

      - alert: SearchrocNothingScored
        expr: |
          max by (collection) (searchroc_recent_reports) == 0
          and max by (collection) (delta(searchroc_pending_reports[1d])) > 30
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Reports reach {{ $labels.collection }}, but the catalogue lacks their documents."

      - alert: SearchrocSearchWorse
        expr: max by (collection) (searchroc_search_is_worse) == 1
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "Readers of {{ $labels.collection }} say yes less often, or its order got worse; `check` says which."

      - alert: SearchrocDominated
        expr: max by (collection) (searchroc_recent_dominated) == 1
        for: 6h
        labels: {severity: info}
        annotations:
          summary: "One query or reporter sways the figures of {{ $labels.collection }}; `check` names it."

  # These are about the measure, not about search. Each reads the end of the interval that favours the measure, and
  # holds back while one query or reporter sways the figures.
  - name: searchroc-quality
    rules:
      - alert: SearchrocAreaLow
        expr: max by (collection) (searchroc_recent_auc_high < 0.7 and searchroc_recent_reports >= 100 unless searchroc_recent_dominated == 1)
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "The area of {{ $labels.collection }} is below 0.7 by more than chance explains."

      - alert: SearchrocFalseMatchesHigh
        expr: max by (collection) (searchroc_recent_fmr_low > 0.3 and searchroc_recent_reports >= 100 unless searchroc_recent_dominated == 1)
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "The false match rate of {{ $labels.collection }} is above 30% by more than chance explains."

      - alert: SearchrocFalseNonMatchesHigh
        expr: max by (collection) (searchroc_recent_fnmr_low > 0.6 and searchroc_recent_reports >= 100 unless searchroc_recent_dominated == 1)
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "The false non-match rate of {{ $labels.collection }} is above 60% by more than chance explains."

  # Each engine's latest run against its accepted one. Leave out an engine that is only tried out: {engine!="new"}.
  - name: searchroc-runs
    rules:
      - alert: SearchrocRunDegraded
        expr: max by (collection, query_set, engine) (searchroc_run_degraded) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.engine }} answers {{ $labels.query_set }} worse than in its accepted run."

      - alert: SearchrocRunUnclear
        expr: max by (collection, query_set, engine) (searchroc_run_insufficient_data) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The check cannot tell how {{ $labels.engine }} does on {{ $labels.query_set }}; it says what to judge."

      # An engine with one or two runs is taken for a trial, which nobody runs each night.
      - alert: SearchrocRunsStopped
        expr: |
          time() - max by (collection, query_set, engine) (searchroc_run_timestamp_seconds) > 2 * 86400
          and max by (collection, query_set, engine) (searchroc_runs) >= 3
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.query_set }} has not been run on {{ $labels.engine }} for two days."
