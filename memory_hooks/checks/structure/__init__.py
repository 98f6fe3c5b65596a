"""The structure family. Each rule applies only to the layout in which it means something."""
