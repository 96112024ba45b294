"""The two classification experiments of Hsieh, Tseng and Chiang, with an ablation."""
