"""What a configuration asks for. Snakemake imports this folder, so it uses no numpy."""
