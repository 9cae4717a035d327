"""Really loads one tokenizer of each variant under chosen builds of transformers."""
