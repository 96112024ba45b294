"""`qie_detector`: the component, its thinc model and its training. Start at `component`."""
