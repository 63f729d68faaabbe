"""Each `kind` of encoder, and the module with its `fit`. Its settings are in config.schema.yaml."""

ENCODERS = {
    "cl": "bridge.contrastive",
    "sp": "bridge.stochastic",
    "linear": "bridge.linear",
    "authors": "bridge.authors",
}
