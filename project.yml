title: zh_qie
description: >
  Trains and packages a Chinese pipeline from raw text: see docs/training.md. Any variable can be
  set on the command line: spacy project run all . --vars.data my_data

vars:
  name: qie # the package is zh_<name>
  version: 0.3.0
  build: training/zh_qie
  cache: training/cache # BERT's work, which later runs reuse
  # What to train on
  data: assets
  corpus: ${vars.data}/corpus
  dictionaries: ${vars.data}/lexicon
  gold: ${vars.data}/gold
  written: assets/labels/written/train # our own labelled sentences
  more_written: assets/labels/written/more # which the teacher is not tuned on
  tokenizer_gold: ${vars.build}/labels # or your own gold, to train to your own standard
  tagger_gold: ${vars.build}/labels # the same for word classes and names
  opacity: assets/opacity.npz # fitted weights, or a TSV of labels to fit them on
  pkuseg: zh_core_web_sm # a teacher, or none
  lac: none # a teacher: the Python of an environment that has LAC, as docs/training.md says
  # How much work to do
  layers: 8 # of BERT, in the teacher
  tuning: 1000000 # characters that the teacher is tuned on
  labelled: 6000000 # characters that the teachers label, mostly in sentences with new names
  doubted: 3000000 # and where the draft is unsure
  passages: 1260000 # and in whole passages, for finding new words
  detector_steps: 1500
  score_contexts: 2 # occurrences of each expression that BERT reads
  score_limit: 0 # 0 scores every expression
  # For the workflows that start from a trained pipeline
  base: zh_qie
  texts: assets/sample/corpus
  answers: answers # a folder of exports from Prodigy, doccano or Label Studio
  my_gold: assets/sample/gold/train.txt
  my_dev: assets/sample/gold/dev.txt

# A git asset needs its parent folder.
directories: [assets/corpus, assets/lexicon/words]

assets:
  - dest: assets/corpus/xinwenlianbo
    description: CCTV news transcripts, Simplified
    git: { repo: "https://github.com/DuckBurnIncense/xin-wen-lian-bo", branch: master, path: news }
  - dest: assets/corpus/laws
    description: Laws of the PRC, Simplified
    git: { repo: "https://github.com/LawRefBook/Laws", branch: master, path: "" }
  - dest: assets/corpus/luxun
    description: The works of Lu Xun, Simplified
    git: { repo: "https://github.com/Ac-heron/luxun", branch: master, path: 全集 }
  - dest: assets/corpus/transcripts
    description: Meetings, interviews and speeches, Traditional
    git: { repo: "https://github.com/audreyt/transcript", branch: main, path: "" }
  - dest: assets/corpus/gazette
    description: Proceedings of Taiwan's Legislative Yuan, Traditional
    git: { repo: "https://github.com/g0v/ly-gazette", branch: master, path: "8" }
  - dest: assets/gold/train.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/9eab5182234b0429e5dd738cfe2a5626fef96e58/zh-ud-train.conllu
    checksum: aea27f15d2befdeebbefbc63a2135af5
  - dest: assets/gold/dev.conllu
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/200dbe8acf60ff0d194f2d30bf925c410eee762a/zh_gsd-ud-dev.conllu
    checksum: 9440a5f66c7088baece3cfba1b34e884
  - dest: assets/lexicon/moedict
    description: The revised dictionary of Taiwan's Ministry of Education (MOE), for senses
    git: { repo: "https://github.com/g0v/moedict.tw", branch: master, path: data/dictionary/pack }
  - dest: assets/lexicon/moe_revised_categories.json
    url: https://raw.githubusercontent.com/g0v/moedict-data/a6dc997417507eb510fc29822bc514de2c92728c/dict-cat.json
    checksum: 46cc69414d3895a5e77a86bfab4a572b
  - dest: assets/lexicon/moe_idioms_2011.tsv
    url: https://raw.githubusercontent.com/ethanliu/OkidoKeyCharsets/513b3ac563db817eeb6d95ad8ae9f1d1f06215f2/lexicon/MoE-idioms.csv
    checksum: 2a95aaab7e6aabdbf68a57058c828918
  - dest: assets/lexicon/THUOCL_chengyu.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_chengyu.txt
    checksum: 3b9df458d5623319b3a069a2a9f4ded4
  - dest: assets/lexicon/chengyu_50k.txt
    url: https://raw.githubusercontent.com/wainshine/Chinese-Names-Corpus/47d4af8d816f6212787ddfc49173cac3b994b58d/Chinese_Dict_Corpus/ChengYu_Corpus（5W）.txt
    checksum: baa1113b21e985a5470652369820e52e
  - dest: assets/lexicon/omw/wn-data-cmn.tab
    url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/cow/wn-data-cmn.tab
    checksum: 308fc47d30a32a3b3bb6900cf7ddec54
  - dest: assets/lexicon/omw/wn-data-qcn.tab
    url: https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/cwn/wn-data-qcn.tab
    checksum: dd455885ca6f6fc4bd599762a634d072
  - dest: assets/gold/entities/train.iob2
    url: https://raw.githubusercontent.com/UniversalNER/UNER_Chinese-GSD/2a0c196d7a54d41119fd069874e976a58f0d7dad/zh_gsd-ud-train.iob2
  - dest: assets/lexicon/words/THUOCL_IT.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_IT.txt
  - dest: assets/lexicon/words/THUOCL_animal.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_animal.txt
  - dest: assets/lexicon/words/THUOCL_caijing.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_caijing.txt
  - dest: assets/lexicon/words/THUOCL_car.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_car.txt
  - dest: assets/lexicon/words/THUOCL_diming.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_diming.txt
  - dest: assets/lexicon/words/THUOCL_food.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_food.txt
  - dest: assets/lexicon/words/THUOCL_law.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_law.txt
  - dest: assets/lexicon/words/THUOCL_lishimingren.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_lishimingren.txt
  - dest: assets/lexicon/words/THUOCL_medical.txt
    url: https://raw.githubusercontent.com/thunlp/THUOCL/a30ce79d895d01ab5132a5c74c29703ff7efb4cc/data/THUOCL_medical.txt
  - dest: assets/lexicon/words/names_ancient.txt
    url: https://raw.githubusercontent.com/wainshine/Chinese-Names-Corpus/47d4af8d816f6212787ddfc49173cac3b994b58d/Chinese_Names_Corpus/Ancient_Names_Corpus（25W）.txt
  - dest: assets/lexicon/words/names_japanese.txt
    url: https://raw.githubusercontent.com/wainshine/Chinese-Names-Corpus/47d4af8d816f6212787ddfc49173cac3b994b58d/Japanese_Names_Corpus/Japanese_Names_Corpus（18W）.txt
  - dest: assets/lexicon/words/places_prc.provinces.txt
    url: https://raw.githubusercontent.com/modood/Administrative-divisions-of-China/57a0aa9cef47169a2eb74cf057b0245052a34e8c/dist/provinces.csv
  - dest: assets/lexicon/words/places_prc.cities.txt
    url: https://raw.githubusercontent.com/modood/Administrative-divisions-of-China/57a0aa9cef47169a2eb74cf057b0245052a34e8c/dist/cities.csv
  - dest: assets/lexicon/words/places_prc.areas.txt
    url: https://raw.githubusercontent.com/modood/Administrative-divisions-of-China/57a0aa9cef47169a2eb74cf057b0245052a34e8c/dist/areas.csv
  - dest: assets/lexicon/words/places_prc.streets.txt
    url: https://raw.githubusercontent.com/modood/Administrative-divisions-of-China/57a0aa9cef47169a2eb74cf057b0245052a34e8c/dist/streets.csv
  - dest: assets/lexicon/words/mcbopomofo.txt
    url: https://raw.githubusercontent.com/openvanilla/McBopomofo/73d0379eca621377fb46416ceb4a7dc9bb576d47/Source/Data/phrase.occ
  - dest: assets/lexicon/words/zhwiki_titles
    git: { repo: "https://github.com/zispace/hanzi-words-zhwiki", branch: main, path: dict/zhwiki/main }
  - dest: assets/lexicon/words/zhwiktionary_titles
    git: { repo: "https://github.com/zispace/hanzi-words-zhwiki", branch: main, path: dict/zhwiktionary/main }
  - dest: assets/cwn
    description: Chinese Wordnet. Free for academic use only, and not to be passed on
    extra: true
    git: { repo: "https://github.com/lopentu/CwnWeb", branch: master, path: cwn_web }

workflows:
  all:
    - prepare
    - index
    - characters
    - lists
    - label
    - draft
    - label-doubted
    - substitute
    - tokenizer
    - tagger
    - label-passages
    - finder
    - lexicon
    - scores
    - examples
    - detector
    - assemble
    - evaluate
    - package
  experiments: [experiments-open]
  loop: [export-tasks, import-answers, retrain, evaluate-retrained, package-retrained]

# Quote each path whole, and start its line with spacy_qie.step, which removes quotes on Windows.
# In a list, weasel joins an item that is just a variable to a next item that starts with one.
commands:
  - name: demo
    help: Run `all` on the small sample in assets/sample
    script:
      - >-
        python -m spacy project run all . --vars.data assets/sample --vars.build training/demo
        --vars.name qie_demo --vars.pkuseg none --vars.tuning 3000 --vars.layers 1
        --vars.labelled 6000 --vars.doubted 1000 --vars.passages 9000
        --vars.written assets/labels/written/dev/news.txt
        --vars.more_written assets/labels/written/dev/social.txt
        --vars.detector_steps 100 --vars.score_limit 40

  - name: prepare
    help: Check the data and the assets, and convert the gold
    script:
      - >-
        python -m spacy_qie.step spacy_qie train prepare --corpus "${vars.corpus}"
        --gold "${vars.gold}" --dictionaries "${vars.dictionaries}" -o "${vars.build}/gold"

  - name: index
    help: Index the corpus and count its n-grams
    script:
      - python -m spacy_qie.step spacy_qie index "${vars.corpus}" -o "${vars.build}/index" --replace
    deps: ["${vars.corpus}"]
    outputs: ["${vars.build}/index/index.json"]

  - name: characters
    help: Embed the graph of words with node2vec
    script:
      - >-
        python -m spacy_qie.step spacy_qie train characters --index "${vars.build}/index"
        --inventory "${vars.dictionaries}" --cache "${vars.cache}" -o "${vars.build}/characters.npz"
    deps: ["${vars.build}/index/index.json", "${vars.dictionaries}"]
    outputs: ["${vars.build}/characters.npz"]

  - name: lists
    help: List the words, names and idioms of the dictionaries and the public lists
    script:
      - >-
        python -m spacy_qie.step spacy_qie train words --lists "${vars.dictionaries}/words"
        --written "${vars.written}" --written "${vars.more_written}" -o "${vars.build}/lists"
      - >-
        python -m spacy_qie.step spacy_qie train idioms --dictionaries "${vars.dictionaries}"
        --labels assets/labels/expressions.tsv -o "${vars.build}/idioms.txt"
    deps: ["${vars.dictionaries}", assets/labels]
    outputs: ["${vars.build}/lists", "${vars.build}/idioms.txt"]

  - name: label
    help: Tune the BERT teacher, and have the teachers label a sample of the corpus
    script:
      - >-
        python -m spacy_qie.step spacy_qie train labels "${vars.corpus}"
        --gold "${vars.build}/gold/train.txt" --written "${vars.written}"
        --pkuseg "${vars.pkuseg}" --lac "${vars.lac}" --tuning ${vars.tuning}
        --layers ${vars.layers} --cache "${vars.cache}/teacher"
        --characters ${vars.labelled} -o "${vars.build}/labels/any.txt"
    deps: ["${vars.build}/gold/train.txt", "${vars.corpus}", assets/labels/written/train]
    outputs: ["${vars.build}/labels/any.txt"]

  - name: draft
    help: Train a first tokenizer on those labels
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/tokenizer.cfg "${vars.build}/draft"
        --paths.index "${vars.build}/index" --paths.gold "${vars.build}/labels/any.txt"
        --paths.word_lists "${vars.build}/lists/words" --initialize.tokenizer.epochs 2
        --paths.clue_lists "${vars.build}/lists/clues"
    deps: ["${vars.build}/index/index.json", "${vars.build}/labels/any.txt", "${vars.build}/lists"]
    outputs: ["${vars.build}/draft/tokenizer"]

  - name: label-doubted
    help: Have the teachers label what the draft is unsure of
    script:
      - >-
        python -m spacy_qie.step spacy_qie train labels "${vars.corpus}"
        --gold "${vars.build}/gold/train.txt" --written "${vars.written}"
        --pkuseg "${vars.pkuseg}" --lac "${vars.lac}" --tuning ${vars.tuning}
        --layers ${vars.layers} --cache "${vars.cache}/teacher"
        --draft "${vars.build}/draft" --characters ${vars.doubted}
        -o "${vars.build}/labels/doubted.txt"
    deps: ["${vars.build}/draft/tokenizer", "${vars.corpus}"]
    outputs: ["${vars.build}/labels/doubted.txt"]

  - name: substitute
    help: Add our own sentences, and copies of all with other names and numbers in them
    script:
      - >-
        python -m spacy_qie.step spacy_qie train substitutes "${vars.build}/labels/any.txt"
        "${vars.build}/labels/doubted.txt"
        --written "${vars.written}" --written "${vars.more_written}"
        --words "${vars.build}/lists/substitutes.txt" -o "${vars.build}/labels/substituted.txt"
    deps: ["${vars.build}/labels/any.txt", "${vars.build}/labels/doubted.txt", "${vars.more_written}"]
    outputs: ["${vars.build}/labels/substituted.txt"]

  - name: tokenizer
    help: Train the tokenizer
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/tokenizer.cfg "${vars.build}/tokenizer"
        --paths.index "${vars.build}/index" --paths.gold "${vars.tokenizer_gold}"
        --paths.word_lists "${vars.build}/lists/words" --paths.idioms "${vars.build}/idioms.txt"
        --paths.clue_lists "${vars.build}/lists/clues"
    deps:
      - configs/tokenizer.cfg
      - ${vars.build}/index/index.json
      - ${vars.build}/lists
      - ${vars.build}/idioms.txt
      - ${vars.tokenizer_gold}
    outputs: ["${vars.build}/tokenizer/tokenizer"]

  - name: tagger
    help: Train the models of word classes and names
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/tagger.cfg "${vars.build}/tagger"
        --paths.tokenizer "${vars.build}/tokenizer" --paths.gold "${vars.tagger_gold}"
        --paths.word_lists "${vars.build}/lists/words"
    deps:
      - configs/tagger.cfg
      - ${vars.build}/tokenizer/tokenizer
      - ${vars.tagger_gold}
    outputs: ["${vars.build}/tagger"]

  - name: label-passages
    help: Have the teachers label whole passages
    script:
      - >-
        python -m spacy_qie.step spacy_qie train labels "${vars.corpus}"
        --gold "${vars.build}/gold/train.txt" --written "${vars.written}"
        --pkuseg "${vars.pkuseg}" --lac "${vars.lac}" --tuning ${vars.tuning}
        --layers ${vars.layers} --cache "${vars.cache}/teacher"
        --passage 35000 --characters ${vars.passages} -o "${vars.build}/passages.txt"
    deps: ["${vars.build}/labels/any.txt"]
    outputs: ["${vars.build}/passages.txt"]

  - name: finder
    help: Teach the tokenizer to find the new words of a text
    script:
      - >-
        python -m spacy_qie.step spacy_qie train finder "${vars.build}/tagger"
        --passages "${vars.build}/passages.txt" -o "${vars.build}/finder"
    deps: ["${vars.build}/tagger", "${vars.build}/passages.txt"]
    outputs: ["${vars.build}/finder"]

  - name: lexicon
    help: Build the lexicon of idioms, prefabs and names
    script:
      - >-
        python -m spacy_qie.step spacy_qie train lexicon "${vars.build}/index"
        --tokenizer "${vars.build}/tokenizer" --dictionaries "${vars.dictionaries}"
        --labels assets/labels/expressions.tsv --evidence "${vars.build}/evidence.npz"
        -o "${vars.build}/lexicon.jsonl"
    deps: ["${vars.build}/tokenizer/tokenizer", "${vars.dictionaries}", assets/labels]
    outputs: ["${vars.build}/lexicon.jsonl", "${vars.build}/evidence.npz"]

  - name: scores
    help: Score the lexicon, frequent expressions first. BERT makes this slow; it resumes
    script:
      - >-
        python -m spacy_qie.step spacy_qie train scores "${vars.build}/lexicon.jsonl"
        --index "${vars.build}/index" --inventory "${vars.dictionaries}"
        --characters "${vars.build}/characters.npz" --opacity "${vars.opacity}"
        --limit ${vars.score_limit} --contexts ${vars.score_contexts} --cache "${vars.cache}"
        -o "${vars.build}/scores"
    deps: ["${vars.build}/lexicon.jsonl", "${vars.build}/characters.npz", "${vars.opacity}"]
    outputs: ["${vars.build}/scores/scores.npz"]

  - name: examples
    help: Label corpus text with the lexicon, for the detector
    script:
      - >-
        python -m spacy_qie.step spacy_qie train examples "${vars.build}/index"
        --tokenizer "${vars.build}/tokenizer" --dictionaries "${vars.dictionaries}"
        --lexicon "${vars.build}/lexicon.jsonl" --evidence "${vars.build}/evidence.npz"
        --labels assets/labels/expressions.tsv -o "${vars.build}/examples"
    deps: ["${vars.build}/lexicon.jsonl", "${vars.build}/evidence.npz"]
    outputs: ["${vars.build}/examples"]

  - name: detector
    help: Train the detector's model of unseen expressions
    script:
      - >-
        python -m spacy_qie.step spacy train configs/detector.cfg --output "${vars.build}/detector"
        --paths.train "${vars.build}/examples/train.spacy"
        --paths.dev "${vars.build}/examples/dev.spacy" --paths.tokenizer "${vars.build}/tokenizer"
        --paths.lexicon "${vars.build}/lexicon.jsonl" --paths.evidence "${vars.build}/evidence.npz"
        --training.max_steps ${vars.detector_steps}
    deps: [configs/detector.cfg, "${vars.build}/examples", "${vars.build}/lexicon.jsonl"]
    outputs: ["${vars.build}/detector/model-last"]

  - name: assemble
    help: Put the pipeline together
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/zh_qie.cfg "${vars.build}/pipeline"
        --paths.tagger "${vars.build}/finder"
        --paths.detector "${vars.build}/detector/model-last" --paths.scores "${vars.build}/scores"
    deps:
      - configs/zh_qie.cfg
      - ${vars.build}/finder
      - ${vars.build}/detector/model-last
      - ${vars.build}/scores/scores.npz
    outputs: ["${vars.build}/pipeline"]

  - name: evaluate
    help: Score words on the development gold, and spans on lexicon-labelled text
    script:
      - >-
        python -m spacy_qie.step spacy_qie evaluate "${vars.build}/gold/dev.txt"
        --model "${vars.build}/pipeline" -o "${vars.build}/metrics/words.json"
      - >-
        python -m spacy_qie.step spacy evaluate "${vars.build}/pipeline"
        "${vars.build}/examples/dev.spacy" --spans-key qie
        --output "${vars.build}/metrics/spans.json"
    deps: ["${vars.build}/pipeline", "${vars.build}/gold/dev.txt"]
    outputs: ["${vars.build}/metrics"]

  - name: package
    help: Build the wheel
    script:
      - >-
        python -m spacy_qie.step spacy_qie train package "${vars.build}/pipeline"
        --name ${vars.name} --version ${vars.version} --meta configs/meta.json
        -o "${vars.build}/package"
    deps: ["${vars.build}/pipeline", configs/meta.json]
    outputs: ["${vars.build}/package/zh_${vars.name}-${vars.version}/dist"]

  - name: release
    help: Write the trained pipeline into packages/zh_qie. No other step does
    script:
      - >-
        python -m spacy_qie.step spacy_qie train release "${vars.build}/pipeline"
        --meta configs/meta.json -o packages/zh_qie/zh_qie
    deps: ["${vars.build}/pipeline"]

  - name: retrain-tokenizer
    help: Move the tokenizer of `base` towards `my_gold`, and score both on `my_dev`. No torch
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/tokenizer_update.cfg
        "${vars.build}/retokenized" --paths.base "${vars.base}" --paths.gold "${vars.my_gold}"
      - python -m spacy_qie.step spacy_qie evaluate "${vars.my_dev}" --model "${vars.base}"
      - >-
        python -m spacy_qie.step spacy_qie evaluate "${vars.my_dev}"
        --model "${vars.build}/retokenized"
    deps: ["${vars.my_gold}", configs/tokenizer_update.cfg, "${vars.my_dev}"]
    outputs: ["${vars.build}/retokenized"]

  - name: retrain-tagger
    help: Move the word classes and names of `base` towards `my_gold`, and score both. No torch
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/tagger_update.cfg
        "${vars.build}/retagged" --paths.base "${vars.base}" --paths.gold "${vars.my_gold}"
      - python -m spacy_qie.step spacy_qie evaluate "${vars.my_dev}" --model "${vars.base}"
      - >-
        python -m spacy_qie.step spacy_qie evaluate "${vars.my_dev}"
        --model "${vars.build}/retagged"
    deps: ["${vars.my_gold}", configs/tagger_update.cfg, "${vars.my_dev}"]
    outputs: ["${vars.build}/retagged"]

  - name: trf
    help: Build and package zh_qie_trf, which runs BERT. Needs the `transformers` extra
    script:
      - >-
        python -m spacy_qie.step spacy assemble configs/zh_qie_trf.cfg "${vars.build}/pipeline_trf"
        --paths.base "${vars.build}/pipeline" --paths.scores "${vars.build}/scores"
      - >-
        python -m spacy_qie.step spacy_qie train package "${vars.build}/pipeline_trf"
        --name ${vars.name}_trf --version ${vars.version} --meta configs/meta.json
        -o "${vars.build}/package"
    deps: [configs/zh_qie_trf.cfg, "${vars.build}/pipeline", "${vars.build}/scores/scores.npz"]
    outputs: ["${vars.build}/pipeline_trf/meta.json"]

  - name: experiments-open
    help: The experiments of Hsieh, Tseng and Chiang, with the open sense inventory
    script:
      - >-
        python -m spacy_qie.step spacy_qie experiments "${vars.build}/lexicon.jsonl"
        --index "${vars.build}/index" --inventory "${vars.dictionaries}"
        --characters "${vars.build}/characters.npz"
        --idioms "${vars.dictionaries}/moe_idioms_2011.tsv" --cache "${vars.cache}"
        --contexts ${vars.score_contexts} -o "${vars.build}/experiments/open"
    deps: ["${vars.build}/lexicon.jsonl", "${vars.build}/characters.npz"]
    outputs: ["${vars.build}/experiments/open"]

  - name: experiments-cwn
    help: The same with Chinese Wordnet, after `spacy project assets --extra`
    script:
      - >-
        python -m spacy_qie.step spacy_qie train characters --index "${vars.build}/index"
        --inventory assets/cwn --cache "${vars.cache}" -o "${vars.build}/characters-cwn.npz"
      - >-
        python -m spacy_qie.step spacy_qie experiments "${vars.build}/lexicon.jsonl"
        --index "${vars.build}/index" --inventory assets/cwn
        --characters "${vars.build}/characters-cwn.npz"
        --idioms "${vars.dictionaries}/moe_idioms_2011.tsv" --cache "${vars.cache}"
        --contexts ${vars.score_contexts} -o "${vars.build}/experiments/cwn"
    deps: ["${vars.build}/lexicon.jsonl"]
    outputs: ["${vars.build}/experiments/cwn"]

  - name: export-tasks
    help: Write annotation tasks and patterns for `texts`
    script:
      - >-
        python -m spacy_qie.step spacy_qie annotate "${vars.texts}" --model "${vars.base}"
        --format prodigy -o "${vars.build}/loop/tasks/spans.jsonl"
      - >-
        python -m spacy_qie.step spacy_qie export choices "${vars.texts}" --model "${vars.base}"
        -o "${vars.build}/loop/tasks/choices.jsonl"
      - >-
        python -m spacy_qie.step spacy_qie export patterns --model "${vars.base}"
        -o "${vars.build}/loop/tasks/patterns.jsonl"
    deps: ["${vars.texts}"]
    outputs: ["${vars.build}/loop/tasks"]

  - name: import-answers
    help: Turn the answers into training data and lexicon changes
    script:
      - >-
        python -m spacy_qie.step spacy_qie import annotations "${vars.answers}"
        --model "${vars.base}" -o "${vars.build}/loop/data"
    deps: ["${vars.answers}"]
    outputs: ["${vars.build}/loop/data"]

  - name: retrain
    help: Retrain the detector of `base` on them. No torch
    script:
      - >-
        python -m spacy_qie.step spacy train configs/detector_update.cfg
        --output "${vars.build}/loop/trained" --paths.train "${vars.build}/loop/data/train.spacy"
        --paths.dev "${vars.build}/loop/data/dev.spacy" --paths.base "${vars.base}"
        --paths.changes "${vars.build}/loop/data/train-changes.jsonl"
    deps: [configs/detector_update.cfg, "${vars.build}/loop/data"]
    outputs: ["${vars.build}/loop/trained/model-last"]

  - name: evaluate-retrained
    help: Score the pipeline before and after, on the answers that were held out
    script:
      - >-
        python -m spacy_qie.step spacy evaluate "${vars.base}" "${vars.build}/loop/data/dev.spacy"
        --spans-key qie --output "${vars.build}/loop/before.json"
      - >-
        python -m spacy_qie.step spacy evaluate "${vars.build}/loop/trained/model-last"
        "${vars.build}/loop/data/dev.spacy" --spans-key qie --output "${vars.build}/loop/after.json"
    deps: ["${vars.build}/loop/data", "${vars.build}/loop/trained/model-last"]
    outputs: ["${vars.build}/loop/before.json", "${vars.build}/loop/after.json"]

  - name: package-retrained
    help: Add the held-out corrections too, and build a wheel that installs beside `base`
    script:
      - >-
        python -m spacy_qie.step spacy_qie lexicon edit "${vars.build}/loop/data/changes.jsonl"
        --model "${vars.build}/loop/trained/model-last" -o "${vars.build}/loop/pipeline" --replace
      - >-
        python -m spacy_qie.step spacy_qie train package "${vars.build}/loop/pipeline"
        --name ${vars.name}_corrected --version ${vars.version} --meta configs/meta.json
        -o "${vars.build}/loop/package"
    deps: ["${vars.build}/loop/data", "${vars.build}/loop/trained/model-last"]
    outputs: ["${vars.build}/loop/package"]
