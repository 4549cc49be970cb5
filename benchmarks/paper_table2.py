"""Table 2 of the paper: unpicked CMU-SE samples from each GAN, and how far each has collapsed."""

from paper_parts import arguments, books_model, trained, variants
from tables import print_table

from unembed.metrics.diversity import share_distinct
from unembed.text.corpus import read_texts

NAMES = "lsgan", "lsgan-minibatch", "gan", "gan-minibatch", "gan-gp", "wgan", "wgan-gp"


def main():
    args = arguments(__doc__, word_vectors=True).parse_args()
    lines = [line for text in read_texts(args.data / "cmu-se/train.txt") for line in (text, "")]  # in no order
    model, _ = trained(args, "cmu-se", lines, 4, encoder=books_model(args)[1], word_vectors=args.word_vectors)
    rows = []
    for name, variant, gan in variants(args, model, lines, NAMES, minutes=1):
        samples = variant.sample(2000, allow_copies=True, seed=0)
        rows.append((name, gan.spread(), gan.last_spread, share_distinct(samples), "<br>".join(samples[:3])))
    print_table(["Generator", "Spread, kept", "Spread, last", "Distinct of 2,000", "First three samples"], rows)


if __name__ == "__main__":
    main()
