/* `motebench export` writes the image's features here. The builtin build gives them as options. */
