"""Events and figures in words, in English and in Hungarian."""
