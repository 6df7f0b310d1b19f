"""What moves: drops, emitters, bodies, pools, runs, tracks and props."""
