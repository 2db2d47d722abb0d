"""Closed word classes that IPADIC's tags do not tell apart."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# They make a verb of the noun before them: 勉強する, 勉強できる.
LIGHT_VERBS = _set("する できる 出来る いたす 致す なさる")

# Used as adverbs, so no part of the noun that follows: 昨年|東京で.
ADVERBIAL_NOUNS = _set("""
    今 いま 今日 きょう 昨日 きのう 明日 あした 今朝 今夜 今晩 昨夜 今年 ことし 昨年 去年 来年
    本年 翌年 同年 前年 翌日 同日 先日 本日 今月 先月 来月 今週 先週 来週 毎日 毎年 毎月 毎週 毎朝
    毎晩 現在 当時 当初 今回 今度 今後 前回 最近 近年 従来 以来 以降 以後 以前 先ほど 先程 先般
    ただいま その後 そのため そのまま 一方 結局 実際 本来 元来 通常 普段 全て すべて 全部 一切
    ほとんど 多く 多数 たくさん 皆 みな みんな それぞれ 各々 一番 いつ 大変 随分 若干 当然 是非
    ぜひ 場合 後に のち 自ら
    ほか はじめ
""")

DATE_UNITS = _set("年 月 日 年度 年代 世紀 時 年間 日間")

# Cut off before counting, so that 犬たち and 同大学 count for 犬 and 大学.
LOOSE_SUFFIXES = _set("たち 達 ら 等 ども 自身 自体 全体 同士 以外")
LOOSE_PREFIXES = _set("同 各 当該 当 故 ご")
# What still starts with one of these points at a thing without naming it: 同府, 本委員会.
POINTING_WORDS = _set("同 各 当該 本 我が国 わが国 様々")

# After a person's name, a title tells what the person is and is no part of the name.
TITLE_ENDINGS = _set("""
    選手 投手 監督 コーチ 騎手 容疑者 被告 大統領 首相 総理 大臣 長官 知事 市長 議員 委員 参考人
    議長 会長 社長 長 代表 教授 博士 先生 記者 アナウンサー 弁護士 医師 警部 刑事 夫人 相
""")
HONORIFICS = _set("さん 氏 ちゃん くん 君 様 さま 殿")

# Time nouns that head ordinary compounds: 営業時間, 調査結果.
NAMING_TIME_NOUNS = _set("時間 期間 結果 時期 時刻 年度 期 日 時代")

# A compound that ends in one of these says where, when or how, and names no kind of thing.
RELATIONAL_ENDINGS = _set("""
    上 中 下 内 外 前 後 間 側 的 用 向け 付き 以上 以下 以内 未満 以前 以降 以後 以来 程度 頃
    ごろ ころ ごと 毎 あたり 当たり 目 ぶり 振り 済み 付近 周辺 近く 沿い 通り どおり 限り 次第
    自ら 共 とも 等々 ほか 他 だらけ がち 気味 そのもの 同様 さ 際 時 直後 直前 当時 現在 初期
    末期 半ば 過ぎ すぎ いっぱい まみれ ずくめ 込み 無し なし あり 有り 可能 以東 以西 以南 以北
    ずつ たて っぷり がかり
    げ 然 よう かた
""")

# Tagged as common nouns, but they point at something else or only hold the sentence together.
EMPTY_NOUNS = _set("""
    こと もの ため とき ところ わけ はず よう ほう うち まま つもり ほか 他 あと 際 その他
    そのもの 自分 自身 自ら みずから 一つ ひとつ 二つ ふたつ 一人 ひとり 二人 ふたり 上記 下記
    前記 前述 後述 前者 後者 同じ 同様 同氏 同社 同国 同市 同省 同法 同項 同条 同号 前項 前条 次項
    次条 前号 各号 本件 お互い 互い 皆さん 皆様 みなさん 我が国 わが国 本当 ほんとう 次 別 例 仕方
    しかた 感じ あたり 辺り いくら いかが こいつ そいつ あいつ おかげ せい それなり そこら ほんと
    方々 通り 最初 最後 一つ一つ
    其 此 是 之 其処 此処 彼処 何処 此方 其方 彼方 あすこ 汝 予 吾々 我々 拙者 貴様 諸君 あっし
    わが輩 吾輩 我輩 誰か なにがし 皆様方 皆さん方 本人 一同 全員 両者 両方 双方 両国 各国 各地 本作
    者 自体 他方 一環 大部分 手前 向う 向こう うしろ まわり かわり 直前 直後 而 茲 旁 遉 裡
    如く 如し つまり 一体 幾度 相当 いっしょ 一しょ 久しぶり 暫らく いちど
    いちめん いろいろ はるか ごらん 唯今
""")

# Words that join two nouns as や does.
CONJUNCTIONS = _set(
    "および 及び または 又は あるいは 或いは もしくは 若しくは ならびに 並びに ないし"
)
LISTING_PARTICLES = _set("や と とか やら か だの")

# They stress or soften a noun and leave its case as it is: 犬などにも is に.
FOCUS_PARTICLES = _set("は も など だけ のみ ばかり こそ さえ すら しか なんか くらい ぐらい")
CASE_PARTICLES = _set("""
    を に が は で と へ から まで より も として について において によって に対して に関して
    にとって
""")
CASE_SPELLINGS = {
    "により": "によって",
    "に対し": "に対して",
    "に関し": "に関して",
    "につき": "について",
    "に於いて": "において",
    "にて": "で",
    "にまで": "に",
    "までに": "まで",
    "までを": "を",
    "までが": "が",
    "とを": "を",
    "とが": "が",
}
ADNOMINAL_PARTICLES = _set("""
    の への での との からの までの としての についての による における に対する に関する
""")

# "A is one sort of B": AはBの一種.
KIND_WORDS = _set("一種 1種 一つ ひとつ 1つ 一人 ひとり 1人 仲間 品種 一品種 一分野 一形態 こと")

ADVERBS_WITH_NI = _set("主 おも 一般 実際 同時 共 とも 次 最初 最後 本当 一緒 特 常 順 俗 仮 逆")

# IPADIC reads 接して as a form of 接す, and 応じて as one of 応じる or 応ずる by chance.
VERB_SPELLINGS = {
    **{
        f"{stem}す": f"{stem}する"
        for stem in "接面称擁属有要達発適反関対愛略訳託課科害辞処制配付呈徹屈察脱熱罰律祝介解期帰供"
    },
    **{f"{stem}ずる": f"{stem}じる" for stem in "応生通信感論命転講禁演準投報封"},
}
