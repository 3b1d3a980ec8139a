# shogiarena run tournament benches/arena/tournament.yaml --run-dir work/tournament
# Run it from the repository's root; see docs/tournaments.md.
experiment_name: kansosen

engines:
  - name: quiet
    engine_path: engine.yaml
  - name: commented
    engine_path: engine.yaml
    options:
      Commentary: ja
      CommentTree: true
      Saliency: occlusion

tournament:
  games_per_pair: 4
  num_parallel: 1

rules:
  repetition_occurrences_to_draw: 4
  time_control:
    time_ms: 3000

dashboard:
  enabled: false
