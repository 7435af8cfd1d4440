"""Small tokenizers of the three usual kinds: XLM-R's, RoBERTa's and BERT's."""

import pytest

from sucre.formats.registry import ReadOptions, read_documents
from sucre.preprocess.annotators.subwords import word_subwords

transformers = pytest.importorskip("transformers", reason="the vectors extra is not installed")


def tokenizer_of(kind):
    from tokenizers import Tokenizer, models, pre_tokenizers

    def numbered(pieces):
        return {piece: number for number, piece in enumerate(pieces.split())}

    if kind == "unigram":
        pieces = numbered("<unk> ▁ ▁de ▁le le ▁10 km ▁km ( ▁( ) . ). ▁. ▁)")
        backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
        backend.pre_tokenizer = pre_tokenizers.Metaspace()
    elif kind == "bytes":
        merges = [tuple(pair.split("+")) for pair in ["d+e", "l+e", "k+m", "1+0", ")+."]]
        merges += [("Ġ", piece) for piece in ("de", "le", "10", "(")]
        pieces = numbered(" ".join([*"Ġdelkm10().", *map("".join, merges)]))
        backend = Tokenizer(models.BPE(pieces, merges))
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        backend = Tokenizer(models.WordPiece(numbered("[UNK] de le 10 km ##km ( ) .")))
        backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend)


@pytest.mark.parametrize(
    ("rows", "unigram", "bytes", "wordpiece"),
    [
        ("1 de, 2 10+, 3 km+, 4 .", "▁de|▁10|km|.", "de|Ġ10|km|.", "de|10|##km|."),
        # The running text has the subword ").", which would span two words.
        ("1 de, 2 (+, 3 le+, 4 )+, 5 .", "▁de|▁(|le|)|.", "de|Ġ(|le|)|.", "de|(|le|)|."),
        ("1 )+, 2 .", "▁)|.", ")|.", ")|."),
        ("0.1 le, 1 de+, 1.1 le, 2 .", "|▁de||.", "|de||.", "|de||."),
        ("1-2 du+, 1 de, 2 le, 3 .", "▁de|▁le|.", "de|Ġle|.", "de|le|."),
        ("1-2 10km, 1 10, 2 km", "▁10|km", "10|km", "10|##km"),
    ],
)
def test_words_get_the_subwords_of_the_running_text(rows, unigram, bytes, wordpiece, tmp_path):
    """Each row is a CoNLL-U id and form. A plus stands for SpaceAfter=No."""
    with (path := tmp_path / "text.conllu").open("w") as file:
        for row in rows.split(", "):
            misc = "SpaceAfter=No" if row.endswith("+") else "_"
            print(*row.rstrip("+").split(), *"_" * 7, misc, sep="\t", file=file)
    [document] = read_documents([path], ReadOptions(), print)
    for kind, expected in {"unigram": unigram, "bytes": bytes, "wordpiece": wordpiece}.items():
        tokenizer = tokenizer_of(kind)
        pieces = map(tokenizer.convert_ids_to_tokens, word_subwords(tokenizer, document.words))
        assert "|".join(map(" ".join, pieces)) == expected
