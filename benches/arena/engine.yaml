name: kansosen
engine_path: target/release/kansosen
options:
  USI_Hash: 64
