# shogiarena run sprt benches/arena/sprt.yaml --run-dir work/sprt     (from the repository's root)
# docs/tournaments.md says how to set the two engines up.
experiment_name: kansosen

engines:
  - engine_path: candidate.yaml
  - engine_path: baseline.yaml

sprt:
  elo0: 0
  elo1: 30
  alpha: 0.05
  beta: 0.05
  max_games: 1000
  num_parallel: 2

rules:
  time_control:
    time_ms: 3000
    increment_ms: 50
  initial_positions:
    type: file
    source: ../../work/openings.txt
    flip_policy: pair_both
  adjudication:
    resign_threshold_cp: 1200
    resign_move_count: 4

dashboard:
  enabled: false
