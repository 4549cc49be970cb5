"""Network parts that encoders, generators and decoders share."""
