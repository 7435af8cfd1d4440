"""UIMA XMI with the types of DKPro Core, as INCEpTION reads and writes it."""
