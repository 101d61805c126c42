# For a GPU and 100 hours of speech or more: width 512, and the named depth in both stacks.
tokens: bpe
vocabulary_size: 1000
epochs: 70
batch_seconds: 600
longest_clip: 36
learning_rate: 0.001
stochastic_depth: 0.3
frontend_conf: {n_mels: 80, n_fft: 512, win_length: 400, hop_length: 160}
specaug_conf:
  apply_time_warp: false
  freq_mask_width_range: [0, 27]
  time_mask_width_ratio_range: [0.0, 0.05]
  num_time_mask: 5
encoder_conf: {output_size: 512, attention_heads: 8, linear_units: 1024}
decoder_conf: {attention_heads: 8, linear_units: 1024}
model_conf: {ctc_weight: 0.3, lsm_weight: 0.1}
