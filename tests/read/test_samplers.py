"""The files of samplers, against GetDist and known posteriors."""

import gzip
import json

import h5py
import numpy as np
import pandas as pd
import pytest
from getdist import loadMCSamples

from phystour import InputError, load
from phystour.read.sources.files import input_files
from phystour.settings.reading import ReadSettings


def means(data):
    return np.average(data.values, axis=0, weights=data.weights)


@pytest.fixture
def chain_rows(rng, walk):
    def draw(steps=500):
        points = walk(steps)
        return np.column_stack([rng.integers(1, 9, steps), (points**2).sum(axis=1) / 2, points])

    return draw


@pytest.fixture
def cosmomc(tmp_path, save, chain_rows):
    for number in (1, 2, 10):
        np.savetxt(tmp_path / f"run_{number}.txt", chain_rows(501 + number))
    save("tau \\tau #optical depth\nphi* \\phi\n", "run.paramnames")
    save("tau -9 N\nphi -6 6 periodic\n", "run.ranges")
    return tmp_path / "run"


@pytest.mark.parametrize("ending", ["", "_2.txt", ".paramnames"])
def test_cosmomc_agrees_with_getdist(cosmomc, ending):
    peer = loadMCSamples(str(cosmomc), settings={"ignore_rows": 0.3}, no_cache=True)
    data = load(f"{cosmomc}{ending}", burn_in=0.3)
    assert (data.columns, data.account.rows_used) == (["tau", "phi"], peer.numrows)
    assert means(data) == pytest.approx(peer.getMeans(), abs=1e-12)
    tau, phi = data.metadata["tau"], data.metadata["phi"]
    assert (tau.label, tau.lower, tau.upper, phi.period) == (r"$\tau$", -9, None, 12)
    assert sorted(set(data.labels["chain"])) == [1, 2, 10]


def test_every_file_of_a_run_is_an_input(cosmomc, save):
    save("1 2 3\n", "run_other.txt")
    names = {file.name for file in input_files(ReadSettings(source=cosmomc))}
    assert names == {"run_1.txt", "run_2.txt", "run_10.txt", "run.paramnames", "run.ranges"}


def test_chains_listed_one_by_one_are_read_once(cosmomc):
    assert load([f"{cosmomc}_1.txt", f"{cosmomc}_2.txt"], burn_in=0).account.rows_read == 502 + 503


def test_names_that_do_not_match_the_chains(cosmomc, save):
    save("tau\n", "run.paramnames")
    with pytest.raises(InputError, match="4 fields in a line, but 3 are expected"):
        load(cosmomc)


def test_a_chain_without_its_names_is_not_taken_for_a_table(tmp_path, chain_rows):
    np.savetxt(path := tmp_path / "run_1.txt", rows := chain_rows())
    with pytest.raises(InputError, match="looks like a GetDist chain"):
        load(path)
    names = ["weight", "minuslogpost", "a", "b"]
    data = load(path, columns={"names": names}, chain=True, burn_in=0)
    assert np.array_equal(data.weights, rows[:, 0])
    assert len(load(path, weight=False).columns) == 4


def test_a_tempered_cobaya_chain_is_cooled(tmp_path, save, rng):
    points = rng.normal(0, np.sqrt(2), (20_000, 2))
    rows = np.column_stack([np.ones(len(points)), (points**2).sum(axis=1) / 2 / 2, points])
    np.savetxt(tmp_path / "run.1.txt", rows, fmt="%.6g", header="weight minuslogpost a b")
    for temperature, variance in ((2, 1), (1, 2)):
        save(f"sampler:\n  mcmc:\n    temperature: {temperature}\n", "run.updated.yaml")
        data = load(tmp_path / "run")
        found = np.average(data.values["a"] ** 2, weights=data.weights)
        assert found == pytest.approx(variance, rel=0.05)


def test_a_packed_copy_is_no_second_chain(cosmomc, save):
    rows = load(cosmomc).account.rows_read
    save(gzip.compress(cosmomc.with_name("run_1.txt").read_bytes()), "run_1.txt.gz")
    assert load(cosmomc).account.rows_read == rows


def test_a_renamed_cobaya_chain_is_still_a_chain(tmp_path, chain_rows):
    np.savetxt(path := tmp_path / "samples.dat", chain_rows(), header="weight minuslogpost a b")
    assert load(path).account.format == "Cobaya chains"


@pytest.mark.parametrize(
    ("given", "kind", "cut"),
    [
        ("sampler: {mcmc: {temperature: 2}}\npost: {skip: 0.3}", "chain", False),
        ("sampler: {mcmc: {}}\npost: {}", "chain", True),
        ("sampler: {polychord: {}}\npost: {}", "importance", False),
    ],
)
def test_only_cobayas_input_describes_a_post_processed_run(
    tmp_path, save, chain_rows, given, kind, cut
):
    rows = chain_rows()
    rows[0, 2] = 9
    np.savetxt(tmp_path / "run.post.x.1.txt", rows, header="weight minuslogpost a b")
    save("params: {a: {latex: a}}", "run.post.x.updated.yaml")
    save(given, "run.post.x.input.yaml")
    data = load(tmp_path / "run.post.x")
    assert (data.sampling.kind, data.account.rows_used < 500) == (kind, cut)
    assert data.weights[-1] == rows[-1, 0]


@pytest.fixture
def nested_run(rng):
    """Exact nested sampling of a unit Gaussian in a disc of radius 6: x, y, ln L, ln L at birth."""
    live, rows = 300, []
    for _ in range(live):
        areas = 36 * np.cumprod(rng.uniform(size=40))
        areas = areas[: np.argmax(areas < 1e-3) + 1]
        rows.append(np.column_stack([areas, -areas / 2, np.append(-1e30, -areas[:-1] / 2)]))
    area, *likelihoods = np.concatenate(rows).T
    angle = rng.uniform(0, 2 * np.pi, len(area))
    table = np.column_stack([*(np.sqrt(area) * f(angle) for f in (np.cos, np.sin)), *likelihoods])
    return table[np.argsort(table[:, 2])], live


@pytest.mark.parametrize("sampler", ["PolyChord", "MultiNest"])
def test_nested_weights_recover_the_posterior(tmp_path, nested_run, sampler):
    table, live = nested_run
    if sampler == "PolyChord":
        np.savetxt(tmp_path / "run_dead-birth.txt", table[:-live])
        np.savetxt(tmp_path / "run_phys_live-birth.txt", table[-live:])
    else:
        np.savetxt(
            tmp_path / "run-ev.dat", np.column_stack([table[:-live], np.ones(len(table) - live)])
        )
        np.savetxt(tmp_path / "run-phys_live.points", table[-live:])
    data = load(tmp_path / "run")
    assert data.account.format == f"{sampler} run"
    assert np.average(data.values**2, axis=0, weights=data.weights) == pytest.approx(1, abs=0.12)
    assert (data.values**2).mean().min() > 1.4
    assert (data.sampling.kind, data.sampling.chains) == ("importance", None)
    assert data.account.rows_used == len(table)
    with pytest.raises(InputError, match="no Markov chain"):
        load(tmp_path / "run", chain=True)


def test_nested_samples_in_getdists_layout_are_no_chain(tmp_path, save, nested_run):
    table, live = nested_run
    weights = np.exp(table[:, 2] - np.arange(len(table)) / live)
    np.savetxt(tmp_path / "run.txt", np.column_stack([weights, -table[:, 2], table[:, :2]]))
    save("x\ny\n", "run.paramnames")
    data = load(tmp_path / "run")
    assert (data.sampling.kind, data.account.rows_used) == ("importance", len(table))
    assert data.sampling.effective_rows == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


def test_nested_samples_without_their_names_are_not_taken_for_a_table(tmp_path, nested_run):
    table, live = nested_run
    weights = np.exp(table[:, 2] - np.arange(len(table)) / live)
    rows = np.column_stack([weights / weights.sum(), -2 * table[:, 2], table[:, :2]])
    np.savetxt(path := tmp_path / "run-.txt", rows)
    with pytest.raises(InputError, match="looks like nested samples"):
        load(path)
    assert len(load(path, weight=False).columns) == 4


def test_equally_weighted_nested_samples_have_no_burn_in(tmp_path, save, nested_run):
    table = nested_run[0][::5]
    np.savetxt(
        tmp_path / "run.txt", np.column_stack([np.ones(len(table)), -table[:, 2], table[:, :2]])
    )
    save("x\ny\n", "run.paramnames")
    assert load(tmp_path / "run").account.rows_used == len(table)


def test_log_w_is_a_weight_only_beside_log_l(save, frame):
    table = frame.rename(columns={"spin": "log_w"}) / 9
    assert "log_w" in load(save(table)).columns
    weights = load(save(table.assign(log_l=-table["m1"]))).weights
    assert weights == pytest.approx(np.exp(table["log_w"] - table["log_w"].max()).to_numpy())


def stan_file(draws, data_file="a.json", warm_up=0, names="stepsize__,a,b"):
    settings = f"#     num_warmup = {warm_up}\n#     save_warmup = {int(warm_up > 0)}\n"
    head = f"# stan_version_major = 2\n# model = m\n# method = sample (Default)\n{settings}"
    lines = [f"-1.{row},1,{a},{b}\n" for row, (a, b) in enumerate(draws)]
    lines.insert(warm_up, "# Adaptation terminated\n# 0.05, 0.07, 0.1\n")
    return f"{head}# data\n#   file = {data_file}\nlp__,{names}\n{''.join(lines)}"


def test_cmdstan_warm_up_and_other_fits(save, walk):
    draws = [np.vstack([np.full((50, 2), 99.0), walk(200)]) for _ in range(2)]
    for number, chain in enumerate(draws, 1):
        path = save(stan_file(chain, warm_up=50), f"fit-{number}-0a1b2c.csv")
    save(stan_file(walk(200) + 50, "b.json"), "fit-3-0a1b2c.csv")
    data = load(path)
    assert np.array_equal(data.values, np.vstack([chain[50:] for chain in draws]))
    assert (data.account.rows_read, data.account.rows_left_out) == (500, {"warm-up": 100})


def test_stan_without_warm_up_and_rstans_header(save, walk):
    text = stan_file(walk(200), warm_up=50)
    fixed = stan_file(walk(200), warm_up=50, names="accept_stat__,a,b")
    assert load(save(text.replace("num_warmup = ", "warmup="))).account.rows_used == 150
    assert load(save(fixed)).account.rows_used == 200


def test_a_models_parameter_named_weight_weights_nothing(save, rng):
    draws = rng.uniform(size=(200, 2))
    stan = load(save(stan_file(draws, names="stepsize__,weight,weights.1")))
    assert (stan.columns, np.ptp(stan.weights)) == (["weight", "weights.1"], 0)
    posterior = {"weight": draws[:, 0].tolist(), "a": draws[:, 1].tolist()}
    for sampled, weights in ((["weight", "a"], np.ones(200)), (["a"], draws[:, 0])):
        result = json.dumps({"search_parameter_keys": sampled, "posterior": posterior})
        assert np.array_equal(load(save(result, "bilby.json")).weights, weights)


def cosmosis_file(names, rows, sampler, footer=""):
    table = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    head = "\t".join(["#fit--a", "fit--b", *names])
    return f"{head}\n#sampler={sampler}\n## [runtime]\n{table}{footer}"


def test_cosmosis_keeps_only_the_last_set_of_nested_samples(save, rng):
    rows = rng.uniform(size=(300, 4))
    data = load(save(cosmosis_file(["post", "weight"], rows, "multinest", "#nsample=200\n")))
    assert np.array_equal(data.values, rows[100:, :2])
    assert np.array_equal(data.weights, rows[100:, 3])


def test_cosmosis_importance_weights_include_the_old_ones(save, rng):
    rows = rng.uniform(size=(300, 4))
    data = load(save(cosmosis_file(["old_weight", "log_weight"], rows, "importance")))
    product = rows[:, 2] * np.exp(rows[:, 3])
    assert data.weights == pytest.approx(product / product.max())
    assert data.columns == ["fit--a", "fit--b"]


def test_cosmosis_walkers_lose_their_burn_in(save, walk):
    steps = walk(300, 8) + 30 * np.exp(-np.arange(300) / 5)[:, None]
    data = load(save(cosmosis_file([], steps.reshape(-1, 2), "emcee\n#walkers=4")))
    assert data.sampling.chains.max() == 3
    assert data.values.to_numpy().max() < 5 < 25 < steps.max()


@pytest.mark.parametrize("removed", [0, 500])
def test_pesummary_chains_are_raw_unless_it_removed_rows(tmp_path, walk, removed):
    with h5py.File(tmp_path / "result.h5", "w") as file:
        for number in range(2):
            chain = walk(300) + 30 * np.exp(-np.arange(300) / 5)[:, None]
            file[f"fit/mcmc_chains/chain_{number}"] = np.rec.fromarrays(chain.T, names="a,b")
        file["fit/meta_data/sampler/nsamples_removed_from_burnin"] = [removed]
    assert (load(tmp_path / "result.h5").values["a"].max() < 5) == (removed == 0)


def test_emcee_steps_that_were_never_taken_are_no_samples(tmp_path, walk):
    chain = np.zeros((400, 6, 2))
    chain[:300] = walk(300, 12).reshape(300, 6, 2)
    with h5py.File(tmp_path / "backend.h5", "w") as file:
        file.update({"mcmc/chain": chain, "mcmc/log_prob": -(chain**2).sum(axis=2)})
        file["mcmc"].attrs["iteration"] = 300
    data = load(tmp_path / "backend.h5", burn_in=0.1, columns={"names": ["a", "b"]})
    assert np.array_equal(data.values[["a", "b"]], chain[30:300].reshape(-1, 2))
    assert data.sampling.chains.max() == 5


@pytest.mark.parametrize(
    ("suffix", "labelled"), [("csv", True), ("csv", False), ("parquet", True), ("parquet", False)]
)
def test_anesthetics_weights_and_labels(tmp_path, frame, rng, suffix, labelled):
    weights = rng.random(len(frame))
    samples = frame.assign(logL=-frame["m1"].abs(), logL_birth=-np.inf, nlive=50)
    samples.index = pd.MultiIndex.from_arrays([samples.index, weights], names=[None, "weights"])
    if labelled:
        labels = [r"$m_{1,\rm det}$", "", *"abcd"]
        samples.columns = pd.MultiIndex.from_arrays([list(samples), labels], names=[None, "labels"])
    getattr(samples, f"to_{suffix}")(path := tmp_path / f"run.{suffix}")
    data = load(path)
    assert np.array_equal(data.values, frame)
    assert data.columns == list(frame)
    assert data.weights / data.weights.sum() == pytest.approx(weights / weights.sum())
    assert data.metadata_of("m1").label == (labels[0] if labelled else None)
