# SPDX-License-Identifier: GPL-2.0-only
# For `promtool test rules`: each example alert fires on its own host alone.
rule_files:
  - ../../packaging/prometheus/rawclock-alerts.yaml
tests:
  - interval: 1m
    input_series:
      - { series: 'rawclock_up{instance="down"}', values: 0x20 }
      - { series: 'rawclock_ready{instance="down"}', values: 0x20 }
      - { series: 'rawclock_up{instance="slow"}', values: 1x20 }
      - { series: 'rawclock_ready{instance="slow"}', values: 0x20 }
      - { series: 'rawclock_sched_error_seconds{instance="wide"}', values: 0.001x20 }
      - { series: 'rawclock_offset_seconds{instance="wide",clock="perf"}', values: 1x20 }
      - { series: 'rawclock_sched_error_seconds{instance="absent"}', values: 1x20 }
      - { series: 'rawclock_steps_total{instance="stepped"}', values: 1x15 2x5 }
      - { series: 'rawclock_up{instance="well"}', values: 1x20 }
      - { series: 'rawclock_ready{instance="well"}', values: 1x20 }
      - { series: 'rawclock_steps_total{instance="well"}', values: 1x20 }
      - { series: 'up{instance="well"}', values: 1x20 }
      - { series: 'rawclock_recorder_up{instance="well"}', values: 1x20 }
      - { series: 'rawclock_status_timestamp_seconds{instance="well"}', values: 0+60x20 }
      - { series: 'rawclock_finding_info{instance="found",finding="a",fix="b"}', values: 1x20 }
      - { series: 'rawclock_recorder_up{instance="unrecorded"}', values: 0x20 }
      - { series: 'rawclock_status_timestamp_seconds{instance="stale"}', values: 60x20 }
      - { series: 'rawclock_up{instance="gone"}', values: 1x3 stale }
      - { series: 'rawclock_recorder_up{instance="gone"}', values: 1x3 stale }
      - { series: 'up{instance="gone"}', values: 1x20 }
      - { series: 'rawclock_up{instance="off"}', values: 1x3 stale }
      - { series: 'up{instance="off"}', values: 1x3 0x17 }
      - { series: 'rawclock_up{instance="no-folder"}', values: 1x20 }
      - { series: 'rawclock_recorder_up{instance="no-folder"}', values: 1x3 stale }
    alert_rule_test:
      - alertname: RawclockFinding
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, instance: found, finding: a, fix: b }
            exp_annotations: { summary: "On found: a", description: "To fix it: b" }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="RawclockDown",instance="down"}', value: 1 }
          - { labels: '{alertname="RawclockSlow",instance="slow"}', value: 1 }
          - { labels: '{alertname="RawclockPerfClockUncertain",instance="wide"}', value: 1 }
          - { labels: '{alertname="RawclockStepped",instance="stepped"}', value: 1 }
          - { labels: '{alertname="RawclockFinding",instance="found"}', value: 1 }
          - { labels: '{alertname="RawclockRecorderDown",instance="unrecorded"}', value: 1 }
          - { labels: '{alertname="RawclockMetricsStale",instance="stale"}', value: 1 }
          - { labels: '{alertname="RawclockMetricsGone",instance="gone"}', value: 1 }
          - { labels: '{alertname="RawclockRecorderGone",instance="no-folder"}', value: 1 }
