# small.yaml with a shorter schedule, since AN4's four folds train 16 models.
deepen_decoder: false
tokens: word
epochs: 40
average_last: 6
batch_seconds: 40
learning_rate: 0.002
stochastic_depth: 0.3
align_at: 0.3
splice: 0.7
guide: 0.3
frontend_conf: {n_mels: 35, n_fft: 512, win_length: 512, hop_length: 320}
specaug_conf:
  apply_time_warp: false
  freq_mask_width_range: [0, 7]
  time_mask_width_ratio_range: [0.0, 0.05]
encoder_conf:
  output_size: 96
  attention_heads: 4
  linear_units: 192
  dropout_rate: 0.0
  positional_dropout_rate: 0.0
  # With so little speech, plain feed-forward layers do not learn local context.
  positionwise_layer_type: conv1d
  positionwise_conv_kernel_size: 3
decoder_conf: {num_blocks: 2, attention_heads: 4, linear_units: 192}
model_conf: {ctc_weight: 0.5, lsm_weight: 0.1}
