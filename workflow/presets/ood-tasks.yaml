# Detection where the sets share their vocabulary: docs/ood-tasks.md.
#
#   bridgescore run ood-tasks ood_tasks --config data_dir=DIR

run: ood-tasks
data_dir: data

ood:
  models:
    gpt2-small: {model: openai-community/gpt2, revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e}
  mixed_precision: true # for Monte Carlo dropout; take false on a processor that lacks bfloat16
  sets: # the paper's, from which the tasks take theirs
    multiarith: &multiarith
      shift: in
      path: math/MultiArith_X.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/MultiArith_X.jsonl
      sha256: bf3a5ef188d8429b5b7f1b9334c717f35907ab5b16eaf8d72907bdc16a5f513c
    gsm8k: &gsm8k
      shift: near
      path: math/GSM8K_X.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/GSM8K_X.jsonl
      sha256: 2fe421149448f7c4227a01110ba025882fb3d4c70c2cd754a638c3a443d5e176
    svamp: &svamp
      shift: near
      path: math/SVAMP_X.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/SVAMP_X.jsonl
      sha256: ed857fbc337086a0c2879fd4f3b3d3f23363ae70de71d130269778d6e6f35ebc
    addsub: &addsub
      shift: near
      path: math/AddSub_X.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/AddSub_X.jsonl
      sha256: f74c1dee734ff65da063e017333e86767eb9fc2eb563bb22878901e062627cc5
    singleop: &singleop
      shift: near
      path: math/SingleOp_X.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/SingleOp_X.jsonl
      sha256: cb322b2dfd7d56a2f86e2a27732434299fb199ee7019ed0ff1ff240cd06781f4
    algebra: &algebra
      shift: far
      path: math/MATH/algebra.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/MATH/algebra.jsonl
      sha256: 245cbd11c86c609565ee98c529a866c8c74774b1be6c6a1fce68afe97b773aaa
    geometry: &geometry
      shift: far
      path: math/MATH/geometry.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/MATH/geometry.jsonl
      sha256: cb5983c0cc98b30c0d8093dfee51bb7b882224d184858f38f74c317cbefe4443
    counting: &counting
      shift: far
      path: math/MATH/counting_and_probability.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/MATH/counting_and_probability.jsonl
      sha256: 54c1b358dd08d6a7354d2db77f0627ce3ded844874236d9b51096af8d1ebf7a8
    number-theory: &number-theory
      shift: far
      path: math/MATH/number_theory.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/MATH/number_theory.jsonl
      sha256: c7b2d3c51abea28f21b605c4422179339ff3c4146ac72277f56abed3c09d04d5
    precalculus: &precalculus
      shift: far
      path: math/MATH/precalculus.jsonl
      url: https://raw.githubusercontent.com/Alsace08/OOD-Math-Reasoning/bd313cf4e5cc659e73d88627d129f2187c7e7fd2/Data/Raw_Dataset/MATH/precalculus.jsonl
      sha256: dab2aa304fdefa751f5688fd3314c26f7be8fee2b7d9904c62d143db4ec733d8

  tasks:
    word-problems:
      sample: 80
      sets:
        gsm8k: {<<: *gsm8k, shift: in, limit: 600}
        multiarith: {<<: *multiarith, shift: near}
        svamp: *svamp
        addsub: *addsub
        singleop: *singleop
        counting: *counting
    algebra:
      sample: 80
      sets:
        algebra: {<<: *algebra, shift: in, limit: 600}
        number-theory: {<<: *number-theory, shift: near}
        counting: {<<: *counting, shift: near}
        geometry: {<<: *geometry, shift: near}
        precalculus: {<<: *precalculus, shift: near}
        gsm8k: {<<: *gsm8k, shift: far}
    prose:
      sample: 80
      words: 40
      sets:
        novels:
          <<: &genre {text_field: text, group_field: source}
          shift: in
          path: genres/novels.jsonl
          sha256: d487b98de83876f07362c62c39865097b808202b3b549125addbb304f23762a0
        memoirs:
          <<: *genre
          shift: near
          path: genres/memoirs.jsonl
          sha256: 63063da4339a8b9830251da7c785a2f080d6ceccb0b2d9b80ae6629445e34d51
        essays:
          <<: *genre
          shift: near
          path: genres/essays.jsonl
          sha256: 5b37f1df7f840f6f2c1debbb595454471a8a1d8b37309f2f4aadd76689c51cac
        children:
          <<: *genre
          shift: near
          path: genres/children.jsonl
          sha256: c6f487b6ebac8b4ff6c38548915d86ba517795a6e5b545a2207dbe7006543945
        speeches:
          <<: *genre
          shift: far
          path: genres/speeches.jsonl
          sha256: 3ed907910cb4ad387e569bc3f9c71502583733eb3684e5d47478a72f608282a7
        reports:
          <<: *genre
          shift: far
          path: genres/reports.jsonl
          sha256: b3e4c9c3eb98c7a69b81cb89796c4367d4ce402673d2470753a2465b2e397d99
