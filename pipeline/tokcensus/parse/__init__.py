"""What a folder's files say, whatever the release of transformers."""
