# Tests of the installed product.
