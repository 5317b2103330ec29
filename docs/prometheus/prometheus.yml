global:
  evaluation_interval: 1m

rule_files:
  - searchroc.rules.yml

scrape_configs:
  - job_name: searchroc
    scrape_interval: 1m
    scrape_timeout: 30s
    authorization:
      credentials_file: searchroc.key
    static_configs:
      - targets: ["127.0.0.1:8000"]
