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
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="RawclockDown",instance="down"}', value: 1 }
          - { labels: '{alertname="RawclockSlow",instance="slow"}', value: 1 }
          - { labels: '{alertname="RawclockPerfClockUncertain",instance="wide"}', value: 1 }
          - { labels: '{alertname="RawclockStepped",instance="stepped"}', value: 1 }
