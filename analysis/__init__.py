"""The science of Earpanel: arrays and DataFrames in, typed results out, and no Django."""
