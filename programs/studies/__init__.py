"""Two studies of neural networks that run on the emulated machine, through its public interface."""
