name: candidate
engine_path: work/candidate
options:
  MateThreads: 0
  MoveOverhead: 5
  USI_Hash: 64
