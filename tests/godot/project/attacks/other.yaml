language: other
