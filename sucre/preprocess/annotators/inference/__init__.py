"""Running an encoder on windows of subwords. Importing a module from here needs PyTorch."""
