"""WebShop (Yao et al., 2022)."""
