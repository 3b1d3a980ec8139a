name: baseline
engine_path: work/baseline
options:
  MateThreads: 0
  MoveOverhead: 5
  USI_Hash: 64
