"""Each file implements the Protocol in the file of the same name in webui/needs."""
