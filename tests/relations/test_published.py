import re

import pytest

import phystour
from phystour.present.sentences.relations import describe
from phystour.relations.relation import Relations
from phystour.settings.relations import RelationsSettings
from staged import run_stage


def found_in(source, **settings):
    results = run_stage("relations", RelationsSettings(**settings), source)
    return results.optional("relations", Relations)


@pytest.mark.parametrize("seed", range(2))
def test_gw170817_gives_the_chirp_mass_and_both_tidal_laws(shared_data, seed):
    frame = phystour.load(shared_data / "published/samples.csv").values
    laws = {
        (one.target, *sorted(one.terms)): one.terms
        for lead in phystour.find_relations(frame, seed=seed)
        for one in (lead, *lead.alternatives)
        if one.form == "power"
    }
    assert laws["m2", "m1"]["m1"] == pytest.approx(-0.965, abs=0.005)
    assert laws["L1", "R1", "m1"] == pytest.approx({"R1": 7.3, "m1": -6.4}, abs=0.05)
    assert laws["L2", "R2", "m2"] == pytest.approx({"R2": 6.5, "m2": -6.2}, abs=0.05)


def test_gw170817_sets_aside_what_the_paper_removes_by_hand(shared_data):
    assert list(found_in(shared_data / "published/samples.csv").set_aside) == [
        "m2",
        "L1",
        "L2",
    ]


def test_des_has_five_exact_laws_and_the_lensing_degeneracy(shared_data):
    chain = shared_data / "formats/cobaya/DES_shear.1.txt"
    found = found_in(chain, ask=[{"target": "sigma8", "from": ["omegam"]}]).relations
    exact = {law.target: law.terms for law in found if law.exact and not law.sum}
    assert exact == {
        "As": pytest.approx({"A": 1}, abs=1e-4),
        "ombh2": pytest.approx({"omegab": 1, "H0": 2}, abs=1e-4),
        "s8omegamp5": pytest.approx({"sigma8": 1, "omegam": 0.5}, abs=1e-4),
        "s8omegamp25": pytest.approx({"sigma8": 1, "omegam": 0.25}, abs=1e-4),
    }
    (density,) = (law.formula for law in found if law.sum)
    # 0.06 eV of neutrinos, which the chain's code subtracts from the matter.
    assert re.fullmatch(r"omch2 = 0.0001 H0\^2 omegam - 6.451\d*e-08 H0\^2 - ombh2", density)
    assert (found[-1].asked, found[-1].form) == (True, "power")
    assert found[-1].terms["omegam"] == pytest.approx(-0.54, abs=0.01)


def test_the_matter_density_of_planck_is_its_sum_and_no_close_imitation(shared_data):
    found = found_in(shared_data.parent / "known/chains/Planck18TTTEEE_1.txt").relations
    (formula,) = (law.formula for law in found if law.sum)
    assert re.fullmatch(r"omegam = 10000 \(omegabh2 \+ omegach2 \+ 0.000645\d*\) / H0\^2", formula)


def test_the_black_hole_shows_its_sky_curve_and_its_arch(shared_data):
    found = found_in(shared_data / "published/posterior_samples.csv")
    text = " ".join(finding.sentence for finding in describe(found))
    assert "ra, time and dec trace one curve" in text
    assert "distance loosely follows an inverted arch in theta_jn" in text
    assert set(found.set_aside) == {"time", "dec", "chirp_mass", "q"}


def test_pdfsense_does_not_flood_the_findings(shared_data):
    found = found_in(shared_data / "published/pdfsense.rda")
    assert len(describe(found)) <= 6 < len(found.set_aside) < 15
