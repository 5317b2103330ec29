# promtool test rules searchroc.rules.test.yml
rule_files: [searchroc.rules.yml]
evaluation_interval: 5m

tests:
  - name: an outage alerts, and a restart does not
    interval: 5m
    input_series:
      - {series: 'up{job="searchroc", instance="down"}', values: 1 0 0 0}
      - {series: 'up{job="searchroc", instance="restarted"}', values: 1 1 1 0}
    promql_expr_test:
      - expr: &firing count by (alertname, instance, collection) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="SearchrocDown", instance="down"}', value: 1}

  - name: a collection whose figures fail alerts
    interval: 5m
    input_series:
      - {series: 'searchroc_collection_failed{collection="damaged"}', values: 1x6}
      - {series: 'searchroc_collection_failed{collection="sound"}', values: 0x6}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="SearchrocCollectionFailed", collection="damaged"}', value: 1}

  - name: many failures alert, and a few or a small share do not
    interval: 5m
    input_series:
      - {series: 'searchroc_http_requests_total{instance="failing", status="503"}', values: 0+10x12}
      - {series: 'searchroc_http_requests_total{instance="failing", status="201"}', values: 0+20x12}
      - {series: 'searchroc_http_requests_total{instance="quiet", status="500"}', values: 0+1x12}
      - {series: 'searchroc_http_requests_total{instance="busy", status="503"}', values: 0+10x12}
      - {series: 'searchroc_http_requests_total{instance="busy", status="422"}', values: 0+1000x12}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="SearchrocFailingRequests", instance="failing"}', value: 1}

  - name: five days of silence alert, and a weekend does not
    interval: 5m
    input_series:
      - {series: 'searchroc_last_report_timestamp_seconds{collection="silent"}', values: -432000+0x24}
      - {series: 'searchroc_last_report_timestamp_seconds{collection="weekend"}', values: -259200+0x24}
    promql_expr_test:
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="SearchrocSilent", collection="silent"}', value: 1}

  - name: reports that all wait alert, and an old backlog does not
    interval: 5m
    input_series:
      - {series: 'searchroc_pending_reports{collection="uncatalogued"}', values: 0+5x36}
      - {series: 'searchroc_recent_reports{collection="uncatalogued"}', values: 0+0x36}
      - {series: 'searchroc_pending_reports{collection="backlog"}', values: 200+0x36}
      - {series: 'searchroc_recent_reports{collection="backlog"}', values: 0+0x36}
      - {series: 'searchroc_pending_reports{collection="mixed"}', values: 0+5x36}
      - {series: 'searchroc_recent_reports{collection="mixed"}', values: 900+0x36}
    promql_expr_test:
      - expr: *firing
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="SearchrocNothingScored", collection="uncatalogued"}', value: 1}

  - name: an interval past its limit alerts; one that spans it, a thin week or a short dip does not
    interval: 5m
    input_series:
      - {series: 'searchroc_recent_reports{collection="worse"}', values: 900+0x84}
      - {series: 'searchroc_recent_auc_high{collection="worse"}', values: 0.66+0x84}
      - {series: 'searchroc_recent_fmr_low{collection="worse"}', values: 0.35+0x84}
      - {series: 'searchroc_recent_fnmr_low{collection="worse"}', values: 0.65+0x84}
      - {series: 'searchroc_recent_reports{collection="noisy"}', values: 120+0x84}
      - {series: 'searchroc_recent_auc{collection="noisy"}', values: 0.66+0x84}
      - {series: 'searchroc_recent_auc_high{collection="noisy"}', values: 0.77+0x84}
      - {series: 'searchroc_recent_fmr{collection="noisy"}', values: 0.35+0x84}
      - {series: 'searchroc_recent_fmr_low{collection="noisy"}', values: 0.24+0x84}
      - {series: 'searchroc_recent_fnmr{collection="noisy"}', values: 0.65+0x84}
      - {series: 'searchroc_recent_fnmr_low{collection="noisy"}', values: 0.52+0x84}
      - {series: 'searchroc_recent_reports{collection="thin"}', values: 12+0x84}
      - {series: 'searchroc_recent_auc_high{collection="thin"}', values: 0.66+0x84}
      - {series: 'searchroc_recent_reports{collection="dip"}', values: 900+0x84}
      - {series: 'searchroc_recent_auc_high{collection="dip"}', values: 0.72+0x60 0.69+0x23}
    promql_expr_test:
      - expr: *firing
        eval_time: 7h
        exp_samples:
          - {labels: '{alertname="SearchrocAreaLow", collection="worse"}', value: 1}
          - {labels: '{alertname="SearchrocFalseMatchesHigh", collection="worse"}', value: 1}
          - {labels: '{alertname="SearchrocFalseNonMatchesHigh", collection="worse"}', value: 1}

  - name: a degraded or unclear run alerts, and one that is mended at once does not
    interval: 5m
    input_series:
      - {series: 'searchroc_run_degraded{collection="broken", engine="live"}', values: 1+0x24}
      - {series: 'searchroc_run_degraded{collection="sound", engine="live"}', values: 0+0x24}
      - {series: 'searchroc_run_degraded{collection="mended", engine="live"}', values: 1+0x20 0+0x3}
      - {series: 'searchroc_run_insufficient_data{collection="changed", engine="live"}', values: 1+0x24}
      - {series: 'searchroc_run_insufficient_data{collection="sound", engine="live"}', values: 0+0x24}
    promql_expr_test:
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="SearchrocRunDegraded", collection="broken"}', value: 1}
          - {labels: '{alertname="SearchrocRunUnclear", collection="changed"}', value: 1}

  - name: nightly runs that stop alert, and one missed night or an old trial does not
    interval: 5m
    input_series:
      - {series: 'searchroc_run_timestamp_seconds{collection="stopped", engine="live"}', values: -259200+0x24}
      - {series: 'searchroc_runs{collection="stopped", engine="live"}', values: 40+0x24}
      - {series: 'searchroc_run_timestamp_seconds{collection="missed", engine="live"}', values: -129600+0x24}
      - {series: 'searchroc_runs{collection="missed", engine="live"}', values: 40+0x24}
      - {series: 'searchroc_run_timestamp_seconds{collection="missed", engine="trial"}', values: -2592000+0x24}
      - {series: 'searchroc_runs{collection="missed", engine="trial"}', values: 1+0x24}
    promql_expr_test:
      - expr: *firing
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="SearchrocRunsStopped", collection="stopped"}', value: 1}
