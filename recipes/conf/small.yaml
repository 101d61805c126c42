# For 2 cores and under an hour of speech with a small vocabulary, such as AN4.
# Depth goes to the encoder alone: the decoder always has 2 layers.
deepen_decoder: false
tokens: word
epochs: 70
batch_seconds: 40
learning_rate: 0.002
# Layers this narrow do too little arithmetic for half precision to matter.
mixed_precision: false
stochastic_depth: 0.3
align_at: 0.2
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
