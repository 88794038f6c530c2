"""On a tiny BERT with random weights, built here. Nothing is downloaded."""

import shutil

import numpy as np
import polars as pl
import pytest
import safetensors.torch
import torch
from torch.testing import assert_close

import ringtrace
from models.calls.classifier import ENCODER
from models.calls.views.transformer import WINDOWS_AT_ONCE, Pretrained, TransformerEncoder
from records.errors import RingtraceError
from tests.models.calls.fixtures import evaluate_here
from tests.models.calls.invented import HONEST, HONEST_LINES, SCAM, table

transformers = pytest.importorskip("transformers")

POSITIONS = 96  # fewer than a window's tokens
LONG = "\n".join([HONEST] * 200)
CALLS = table(30)


def tokenizer(letters):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    return transformers.BertTokenizer({word: i for i, word in enumerate(words)}, do_lower_case=False)


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    words = tokenizer(sorted(set("".join([SCAM, HONEST, *CALLS["text"]])) - set(" \n")))
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=POSITIONS, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    words.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module", params=[False, True], ids=["frozen", "fine-tuned"])
def trained(request, bert, tmp_path_factory, quickly):
    """The model's folder, and whether it was fine-tuned. The encoder that it started from is gone."""
    root = tmp_path_factory.mktemp("trained")
    source = shutil.copytree(bert, root / "source")
    ringtrace.train_calls(CALLS, root / "model", encoder=str(source), fine_tune=request.param, steps=12)
    shutil.rmtree(source)
    return root / "model", request.param


def weights(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")


def test_a_vector_is_the_mean_of_the_models_own_output_whatever_the_batch(bert):
    base = Pretrained(str(bert))
    texts = [SCAM[: 1 + 7 * i % 60] for i in range(2 * WINDOWS_AT_ONCE + 1)] + [""]
    alone = [base.model(**base.tokenizer(text, return_tensors="pt").to(base.model.device)) for text in texts]
    assert_close(base.embed(base.tokens(texts)), torch.cat([output[0].mean(dim=1) for output in alone]))


@pytest.mark.parametrize("fine_tune", [False, True])
@pytest.mark.parametrize(
    "start",
    [LONG, SCAM + HONEST[:60], "".join(SCAM.split()) + "가" * 40],
    ids=["long", "one window", "no spaces"],
)
def test_the_last_syllable_is_read(bert, start, fine_tune):
    encoder = TransformerEncoder(str(bert), fine_tune).eval()
    with torch.no_grad():
        evidence, _, call = encoder(encoder.prepare([start + "네", start + "고"]))
    one, other = evidence[call == 0], evidence[call == 1]
    assert_close(one[:-1], other[:-1])
    assert (one[-1] - other[-1]).abs().max() > 1e-4


def test_fine_tuning_keeps_no_activations_of_a_long_call(bert):
    base, kept = Pretrained(str(bert)), []
    tokens = base.tokens(HONEST_LINES * 50)
    with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t.numel()) or t, lambda t: t):
        vectors = base.embed(tokens)
    assert vectors.requires_grad
    assert sum(kept) < tokens.size * base.model.config.hidden_size


def test_only_fine_tuning_changes_the_encoder(trained, bert):
    folder, fine_tuned = trained
    before, after = weights(bert), weights(folder / ENCODER)
    name = "encoder.layer.0.attention.self.value.weight"
    assert torch.equal(before[name], after[name]) != fine_tuned


def test_classify_takes_empty_and_very_long_calls(trained, tmp_path):
    texts = [SCAM, "", "Hello there", LONG, HONEST, LONG + SCAM * 50]
    pl.DataFrame({"id": list("abcdef"), "text": texts}).write_csv(tmp_path / "calls.csv")
    scores = ringtrace.classify(tmp_path / "calls.csv", model=trained[0])["score"]
    assert scores.is_null().to_list() == [False, True, True, False, False, False]
    assert scores[0] > scores[4] and scores[5] > scores[3]

    relaid = ringtrace.classify_texts([HONEST, " ".join(SCAM.split())], model=trained[0])["score"]
    np.testing.assert_allclose(relaid, scores[[4, 0]], atol=1e-5)  # the transformer is single precision
    assert ringtrace.classify_texts([""], model=trained[0])["status"].to_list() == ["not scored"]


def test_a_transformer_model_can_be_adapted(trained, tmp_path):
    folder, _ = trained
    figures = ringtrace.train_calls(CALLS.filter(label=0), tmp_path / "own", start_from=folder, steps=3)
    assert set(figures["model"]) == {"before", "after"}
    assert_close(weights(tmp_path / "own" / ENCODER), weights(folder / ENCODER))


def test_the_experiments_measure_it_beside_the_ngrams(bert, tmp_path, quickly):
    options = {"only": ["encoders"], "seeds": 1, "steps": 1, "encoder": str(bert), "fine_tune": True}
    measured = evaluate_here(CALLS.drop("source"), tmp_path, **options)["encoders"]["alarms"]
    assert measured.drop_nulls("f1")["row"].to_list() == ["full", f"full, {bert}, fine-tuned"]


def as_pickle(folder):
    torch.save(weights(folder), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "no such folder"),
        (as_pickle, "safetensors"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "header"),
        (lambda folder: (folder / "config.json").write_text("{"), "config"),
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "tokenizer is missing"),
        (lambda folder: tokenizer("abc").save_pretrained(folder), "cannot read Korean"),
    ],
    ids=["absent", "pickle", "weights", "config", "no tokenizer", "English"],
)
def test_an_unusable_encoder_is_refused(bert, tmp_path, damage, cause):
    folder = shutil.copytree(bert, tmp_path / "bert")
    damage(folder)
    with pytest.raises(RingtraceError, match=f"cannot load the encoder .*bert: .*{cause}"):
        ringtrace.train_calls(CALLS, tmp_path / "model", encoder=str(folder), steps=1)
    assert not (tmp_path / "model").exists()


def test_the_encoders_folder_may_be_a_path(bert, tmp_path, quickly):
    ringtrace.train_calls(CALLS, tmp_path / "model", encoder=bert, steps=1)
    assert_close(weights(tmp_path / "model" / ENCODER), weights(bert))
