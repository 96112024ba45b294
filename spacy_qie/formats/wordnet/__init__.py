"""Encoding prefabs in a wordnet (Hsieh, Tseng and Chiang, section 4.3): tasks out, WN-LMF back."""
