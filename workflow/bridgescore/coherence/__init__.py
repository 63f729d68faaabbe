"""The score `coherence`: links between sentences, fresh text, and their calibration."""
