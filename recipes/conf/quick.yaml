# Only to check that every stage runs. These models learn next to nothing.
deepen_decoder: false
tokens: word
epochs: 4
average_last: 2
batch_seconds: 12
learning_rate: 0.005
stochastic_depth: 0.2
splice: 0.5
guide: 0.3
frontend_conf: {n_mels: 23, n_fft: 512, win_length: 400, hop_length: 320}
encoder_conf: {output_size: 16, attention_heads: 2, linear_units: 32}
decoder_conf: {num_blocks: 1, attention_heads: 2, linear_units: 32}
model_conf: {ctc_weight: 0.5}
