# A Prometheus rule file. With the Prometheus Operator, it is the spec of a PrometheusRule.
groups:
  - name: loam
    rules:
      - alert: LoamDown
        expr: absent(loam_runs_active)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No Loam operator is being scraped, so drift may go unrepaired.
      - alert: LoamStackStalled
        expr: loam_stack_stalled == 1 unless loam_stack_plan_held == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Stack {{ $labels.stack_namespace }}/{{ $labels.stack }} needs a person. Its Ready condition says why.
      - alert: LoamStackNotReady
        expr: loam_stack_ready == 0 unless loam_stack_stalled == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Stack {{ $labels.stack_namespace }}/{{ $labels.stack }} has not been Ready for an hour.
      - alert: LoamPlanWaiting
        expr: loam_stack_plan_held == 1
        for: 4h
        labels: {severity: info}
        annotations:
          summary: A plan waits. See it with "loam diff -n {{ $labels.stack_namespace }} {{ $labels.stack }}".
      - alert: LoamStackDrifted
        expr: loam_stack_drifted == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Stack {{ $labels.stack_namespace }}/{{ $labels.stack }} has drift that is not being repaired.
      - alert: LoamChecksLate
        expr: histogram_quantile(0.9, sum by (le) (rate(loam_queue_seconds_bucket[15m]))) > 120
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Runs wait more than two minutes for their turn. Raise --workers, or add a shard.
