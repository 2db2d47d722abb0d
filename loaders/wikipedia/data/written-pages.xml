<!-- Not from Wikipedia: training pages written by a language model. -->
<mediawiki>
<page><title>パスタ</title><revision><text>'''パスタ'''は、小麦粉を練って作る食品。
== 歴史 ==
古くから各地で親しまれ、地域ごとに多くの違いがある。
== 種類 ==
=== ロングパスタ ===
* [[スパゲッティ]]
* [[リングイネ]] - 断面が楕円形。
* [[カペッリーニ]]
* ブカティーニ
* [[フェットチーネ]]
=== ショートパスタ ===
* [[ペンネ]]
* [[マカロニ]]（管状）
* ファルファッレ
* [[フジッリ]]
== 材料 ==
* [[デュラムコムギ]]
* [[鶏卵]]
* [[食塩]]
== パスタを使った料理 ==
* [[カルボナーラ]]
* [[グラタン]]
* [[ボロネーゼ]]
* [[ナポリタン]]
== 主なメーカー ==
* [[バリラ]]
* [[ディ・チェコ]]
* [[ブイトーニ]]
</text></revision></page>
<page><title>ビスケット</title><revision><text>'''ビスケット'''は、小麦粉を焼いた菓子。
== 製法 ==
# 生地をこねる
# 成形
# 焼成
== 主なビスケット ==
* [[イギリス]]
** [[ショートブレッド]]
** [[ダイジェスティブ]]（全粒粉）
** リッチティー
* [[イタリア]]
** [[ビスコッティ]]
** [[アマレッティ]]
** サヴォイアルディ
* [[フランス]]
** [[サブレー]]
** [[ラング・ド・シャ]]
** [[ガレット]]
* [[オランダ]]
** [[ストロープワッフル]]
* [[インド]]
** ナンカタイ
== 食べ方 ==
* [[紅茶]]に浸す
* [[ジャム]]を塗る
* [[牛乳]]
</text></revision></page>
<page><title>ダンプリング</title><revision><text>'''ダンプリング'''は、生地を茹でた料理の総称。
== 各国のダンプリング ==
=== 中国 ===
* [[餃子]]
* [[小籠包]]
* [[ワンタン]]
=== ロシア ===
* [[ペリメニ]] - 肉を包む。
* ヴァレーニキ
=== ポーランド ===
* [[ピエロギ]]
=== ネパール ===
* [[モモ]]
=== ドイツ ===
* [[クネーデル]]
* [[マウルタッシェ]]
== 具 ==
* [[豚肉]]
* [[キャベツ]]
* [[ジャガイモ]]
</text></revision></page>
<page><title>ブランデー</title><revision><text>'''ブランデー'''は、果実酒から作る蒸留酒の総称。
== 種類 ==
; [[コニャック]]
: ブドウから作る。
; [[アルマニャック]]
: ブドウから作る。
; [[カルヴァドス]]
: リンゴから作る。
; [[グラッパ]]
: 搾りかすから作る。
; キルシュヴァッサー
: サクランボから作る。
; フルーツブランデー
: 果実から作る。
== 生産地 ==
* [[フランス]]
* [[スペイン]]
* [[アルメニア]]
* [[ペルー]]
== 飲み方 ==
* [[ストレート]]
* [[オン・ザ・ロック]]
* [[水割り]]
== 器具 ==
* [[スニフター]]
* [[デカンタ]]
</text></revision></page>
<page><title>リキュール</title><revision><text>'''リキュール'''は、蒸留酒に香味を移した酒。
== 分類 ==
=== 原料による分類 ===
; 薬草系
* [[シャルトリューズ]]
* [[カンパリ]]
* [[ベネディクティン]]
; 果実系
* [[キュラソー]]
* [[クレーム・ド・カシス]]
* [[梅酒]]
== 代表的なリキュール ==
; イタリア
: [[アマレット]]、[[リモンチェッロ]]、[[サンブーカ]]
; メキシコ
: [[カルーア]]
; アイルランド
: [[ベイリーズ]]、[[アイリッシュ・ミスト]]
== 用語 ==
* [[浸漬]]
* [[エッセンス]]
</text></revision></page>
<page><title>帽子</title><revision><text>'''帽子'''は、頭にかぶる衣類。
== 帽子の種類 ==
* [[ベレー帽]]
* [[シルクハット]]
* [[ハンチング]] - 前びさしがある。
* キャスケット
* [[ソンブレロ]]
* [[烏帽子]]
* [[パナマ帽]]
* チロリアン
== 各部の名称 ==
* クラウン
* ブリム
* [[天井]]
== ブランド ==
* [[ボルサリーノ]]
* [[カンゴール]]
</text></revision></page>
<page><title>こま</title><revision><text>'''こま'''は、回して遊ぶ玩具。
== 主なこま ==
* [[ベーゴマ]]
* [[地球ゴマ]]
* 唐独楽
* [[ドレイドル]]（ユダヤの伝統玩具）
* [[ディアボロ]]
== 技 ==
* 綱渡り
* 手のせ
== 産地 ==
* [[佐世保市]]
* [[伊勢原市]]
</text></revision></page>
<page><title>甲冑</title><revision><text>'''甲冑'''は、体を守る武具。
== 種類 ==
=== 大鎧 ===
古くから各地で親しまれ、地域ごとに多くの違いがある。
=== 胴丸 ===
古くから各地で親しまれ、地域ごとに多くの違いがある。
=== プレートアーマー ===
古くから各地で親しまれ、地域ごとに多くの違いがある。
=== 鎖帷子 ===
古くから各地で親しまれ、地域ごとに多くの違いがある。
== 構成 ==
=== 兜 ===
古くから各地で親しまれ、地域ごとに多くの違いがある。
=== 籠手 ===
古くから各地で親しまれ、地域ごとに多くの違いがある。
== 著名な甲冑 ==
* [[赤糸威大鎧]]（春日大社）
* 楯無
* 歯朶具足
</text></revision></page>
<page><title>ハーブの一覧</title><revision><text>ハーブの一覧である。
== あ行 ==
* [[アニス]]
* [[オレガノ]]
* [[エストラゴン]]
== か行 ==
* [[カモミール]]
* [[キャラウェイ]]
* [[コリアンダー]]（パクチー）
* クレソン
== さ行 ==
* [[セージ]]
* [[サフラン]]
== た行 ==
* [[タイム (植物)]]
* [[チャイブ]]
* [[ディル]]
== は行 ==
* [[バジル]]
* [[フェンネル]]
</text></revision></page>
<page><title>灯台一覧</title><revision><text>== 日本 ==
* [[犬吠埼灯台]]
* [[観音埼灯台]]（神奈川県）
* 尻屋埼灯台
== スペイン ==
* [[ヘラクレスの塔]]
== イタリア ==
* [[ランテルナ]]
== アメリカ合衆国 ==
* [[マサチューセッツ州]]
** [[ボストン灯台]]
* [[カリフォルニア州]]
** [[ピジョン・ポイント灯台]]
** ポイント・レイズ灯台
</text></revision></page>
<page><title>書体の一覧</title><revision><text>== 凡例 ==
* 五十音順に並べる。
== A ==
* [[Arial]]
* [[Avenir]]
== B ==
* [[Baskerville]]
* [[Bodoni]]
* Bembo
== F ==
* [[Futura]]
* [[Frutiger]]
== H ==
* [[Helvetica]] - 1957年。
== 日本語 ==
* [[ヒラギノ]]
* [[メイリオ]]
* 游明朝
* [[リュウミン]]
</text></revision></page>
<page><title>写真家一覧</title><revision><text>== 日本 ==
=== あ ===
* [[荒木経惟]]
* [[植田正治]]（1913年 - 2000年）
=== か ===
* [[木村伊兵衛]]
* 川内倫子
=== た ===
* [[土門拳]]
== 日本以外 ==
* フランス
** [[アンリ・カルティエ＝ブレッソン]]
** [[ウジェーヌ・アジェ]]
* アメリカ合衆国
** [[アンセル・アダムス]]
** [[ダイアン・アーバス]]
** [[マン・レイ]]
</text></revision></page>
<page><title>オペラ作品一覧</title><revision><text>== あ行 ==
* [[アイーダ]]（[[ヴェルディ]]）
* [[愛の妙薬]]（[[ドニゼッティ]]）
* イドメネオ
== か行 ==
* [[カルメン]]（[[ビゼー]]）
* [[こうもり]]
* [[コジ・ファン・トゥッテ]]
== さ行 ==
* [[セビリアの理髪師]]
* [[さまよえるオランダ人]]
== ま行 ==
* [[魔笛]]
* [[魔弾の射手]]
</text></revision></page>
<page><title>探査機の一覧</title><revision><text>== 月 ==
{| class="wikitable"
! 名称 !! 打ち上げ !! 国
|-
| [[かぐや]] || 2007年 || [[日本]]
|-
| [[ルナ2号]] || 1959年 || [[ソビエト連邦]]
|-
| クレメンタイン || 1994年 || [[アメリカ合衆国]]
|}
== 火星 ==
{| class="wikitable"
! 名称 !! 打ち上げ !! 国
|-
| [[のぞみ]] || 1998年 || [[日本]]
|-
| [[マーズ・エクスプレス]] || 2003年 || [[欧州]]
|-
| [[キュリオシティ]] || 2011年 || [[アメリカ合衆国]]
|-
| マリナー4号 || 1964年 || [[アメリカ合衆国]]
|}
</text></revision></page>
<page><title>紋章の一覧</title><revision><text>{| class="wikitable"
! 番号 !! 図柄 !! 由来
|-
| 1 || [[フルール・ド・リス]] || 花
|-
| 2 || [[双頭の鷲]] || 鳥
|-
| 3 || [[テューダー・ローズ]] || 花
|-
| 4 || [[三つ葉葵]] || 葉
|}
</text></revision></page>
<page><title>結び方の一覧</title><revision><text>* [[もやい結び]]
* [[本結び]]
* [[巻き結び]]
* エイトノット
* [[プルージック]] - 登山で使う。
* [[ウィンザーノット]]
</text></revision></page>
<page><title>ボードゲームのタイトル一覧</title><revision><text>== 1990年代 ==
* [[カタンの開拓者たち]]
* エルグランデ
* [[ボーナンザ]]
== 2000年代 ==
* [[カルカソンヌ]]
* [[チケット・トゥ・ライド]]
* [[ドミニオン]]
* [[パンデミック]]
</text></revision></page>
<page><title>航空会社の一覧</title><revision><text>== アジア ==
* [[日本]]
** [[全日本空輸]]
** [[スカイマーク]]
* [[大韓民国]]
** [[大韓航空]]
** ジンエアー
== ヨーロッパ ==
* [[ドイツ]]
** [[ルフトハンザ]]
** [[コンドル航空]]
* [[アイルランド]]
** [[ライアンエアー]]
** [[エアリンガス]]
</text></revision></page>
<page><title>ダンスの一覧</title><revision><text>== 社交ダンス ==
* [[ワルツ]]
* [[クイックステップ]]
* [[ルンバ]]
== ストリートダンス ==
* [[ブレイクダンス]]
* ロッキング
* [[ハウス]]
== その他 ==
* [[フラメンコ]]
* [[タップダンス]]
</text></revision></page>
<page><title>ギター</title><revision><text>'''ギター'''は、弦楽器の一種。
== 種類 ==
* [[アコースティック・ギター]]
** [[クラシック・ギター]]
** [[フォークギター]]
* [[エレクトリック・ギター]]
** [[ストラトキャスター]]
** [[レスポール]]
** [[テレキャスター]]
== 部品 ==
* [[ペグ]]
* [[フレット]]
* [[ブリッジ]]
== 奏法 ==
* [[アルペジオ]]
* [[チョーキング]]
== 著名な奏者 ==
* [[アンドレス・セゴビア]]
* [[ジミ・ヘンドリックス]]
== 各国の事情 ==
=== スペイン ===
* [[グラナダ]]
</text></revision></page>
<page><title>味噌</title><revision><text>'''味噌'''は、大豆を発酵させた調味料。
== 分類 ==
{| class="wikitable"
! 種類 !! 特徴
|-
| [[米味噌]] || 米麹
|-
| [[豆味噌]] || 豆麹
|-
| 八丁 || 濃い
|}
== 利用 ==
=== 料理 ===
* [[豚汁]]
* [[田楽]]
* [[ちゃんちゃん焼き]]
* [[もつ煮]]
* [[ラーメン]]
=== 菓子 ===
* [[柏餅]]
* [[松風]]
* [[五平餅]]
</text></revision></page>
<page><title>木材</title><revision><text>'''木材'''は、樹木から得る材料。
== 用途 ==
=== 家具 ===
* [[箪笥]]
* [[テーブル]]
* [[ベッド]]
=== 楽器 ===
* [[ヴァイオリン]]
* [[マリンバ]]
</text></revision></page>
<page><title>トマト</title><revision><text>'''トマト'''は、ナス科の植物。
== 品種 ==
* [[桃太郎]]
* [[サンマルツァーノ]]
* アイコ
== 栄養 ==
* [[リコペン]]
* [[ビタミンC]]
== 病害虫 ==
* [[疫病]]
* [[オンシツコナジラミ]]
== 利用 ==
* [[ケチャップ]]
* [[サラダ]]
* [[ガスパチョ]]
== 生産国 ==
* [[中国]]
* [[インド]]
* [[トルコ]]
</text></revision></page>
<page><title>ビーグル</title><revision><text>'''ビーグル'''は、イギリス原産の犬種。
[[Category:イギリス原産の犬種]]
[[Category:猟犬]]
[[Category:狩猟]]
</text></revision></page>
<page><title>ヒマワリ</title><revision><text>'''ヒマワリ'''は、キク科の一年草。
[[Category:園芸植物]]
[[Category:油料作物]]
[[Category:夏の花]]
[[Category:農業]]
</text></revision></page>
<page><title>マガモ</title><revision><text>'''マガモ'''は、カモ科に分類される鳥類。
[[Category:日本の鳥類]]
[[Category:狩猟鳥]]
[[Category:鳥類学]]
</text></revision></page>
<page><title>ほうとう</title><revision><text>'''ほうとう'''は、山梨県の郷土料理。
[[Category:山梨県の郷土料理]]
[[Category:日本の麺料理]]
[[Category:鍋料理]]
[[Category:山梨県の食文化]]
[[Category:小麦粉]]
</text></revision></page>
<page><title>カステラ</title><revision><text>'''カステラ'''は、菓子の一つ。
[[Category:和菓子]]
[[Category:長崎県の菓子]]
[[Category:ケーキ]]
[[Category:南蛮貿易]]
</text></revision></page>
<page><title>泡盛</title><revision><text>'''泡盛'''は、琉球諸島産の蒸留酒。
[[Category:焼酎]]
[[Category:日本の酒]]
[[Category:沖縄県の歴史]]
</text></revision></page>
<page><title>オカリナ</title><revision><text>'''オカリナ'''は、気鳴楽器の一種。
[[Category:イタリアの楽器]]
[[Category:管楽器]]
[[Category:イタリアの音楽]]
</text></revision></page>
<page><title>のこぎり</title><revision><text>'''のこぎり'''は、木材を切る工具。
[[Category:大工道具]]
[[Category:切削工具]]
[[Category:木工]]
[[Category:林業]]
</text></revision></page>
<page><title>松本城</title><revision><text>'''松本城'''は、長野県にある城。
[[Category:長野県の城]]
[[Category:国宝]]
[[Category:国の史跡]]
[[Category:松本市の歴史]]
[[Category:松本藩]]
</text></revision></page>
<page><title>軽井沢駅</title><revision><text>'''軽井沢駅'''は、長野県にある駅。
[[Category:長野県の鉄道駅]]
[[Category:1888年開業の鉄道駅]]
[[Category:軽井沢町の交通]]
[[Category:北陸新幹線]]
</text></revision></page>
<page><title>カゴメ</title><revision><text>'''カゴメ'''は、愛知県に本社を置く食品メーカー。
[[Category:日本の食品メーカー]]
[[Category:名古屋市の企業]]
[[Category:東証プライム上場企業]]
[[Category:トマト加工]]
</text></revision></page>
<page><title>応仁の乱</title><revision><text>'''応仁の乱'''は、室町時代の内乱。
[[Category:室町時代の戦い]]
[[Category:日本の内戦]]
[[Category:京都市の歴史]]
[[Category:足利氏]]
</text></revision></page>
<page><title>四万十川</title><revision><text>'''四万十川'''は、高知県を流れる一級河川。
[[Category:高知県の河川]]
[[Category:一級水系]]
[[Category:高知県の観光]]
</text></revision></page>
<page><title>アスピリン</title><revision><text>'''アスピリン'''は、解熱鎮痛剤の一つ。
[[Category:医薬品]]
[[Category:有機化合物]]
[[Category:バイエル]]
[[Category:薬理学]]
</text></revision></page>
<page><title>Linux</title><revision><text>'''Linux'''は、オペレーティングシステムの一つ。
[[Category:フリーソフトウェア]]
[[Category:1991年のソフトウェア]]
[[Category:オープンソース文化]]
</text></revision></page>
<page><title>Category:フランスの画家</title><revision><text>[[Category:画家]]
[[Category:フランスの芸術家]]
[[Category:フランスの絵画]]
[[Category:フランスの美術]]
</text></revision></page>
<page><title>Category:奈良県の寺</title><revision><text>[[Category:日本の寺]]
[[Category:奈良県の建築物]]
[[Category:奈良県の宗教]]
[[Category:奈良県の歴史]]
</text></revision></page>
<page><title>Category:打楽器</title><revision><text>[[Category:楽器]]
[[Category:音楽]]
[[Category:リズム]]
</text></revision></page>
<page><title>Category:柑橘類</title><revision><text>[[Category:果物]]
[[Category:ミカン科]]
[[Category:農業]]
</text></revision></page>
<page><title>Category:和菓子</title><revision><text>[[Category:菓子]]
[[Category:日本の食文化]]
[[Category:茶道]]
</text></revision></page>
<page><title>Category:ドイツの小説家</title><revision><text>[[Category:ドイツの著作家]]
[[Category:ドイツ文学]]
[[Category:小説家]]
</text></revision></page>
<page><title>Category:猛禽類</title><revision><text>[[Category:鳥類]]
[[Category:鷹狩]]
</text></revision></page>
<page><title>Category:イタリアの自動車メーカー</title><revision><text>[[Category:イタリアの企業]]
[[Category:イタリアの自動車]]
[[Category:自動車メーカー]]
[[Category:イタリアの交通]]
</text></revision></page>
<page><title>Category:サッカー選手</title><revision><text>[[Category:スポーツ選手]]
[[Category:サッカー]]
[[Category:サッカーの人物]]
</text></revision></page>
<page><title>Category:蒸気機関車</title><revision><text>[[Category:機関車]]
[[Category:鉄道の歴史]]
[[Category:産業革命]]
</text></revision></page>
<page><title>Category:北海道の川</title><revision><text>[[Category:日本の川]]
[[Category:北海道の地理]]
[[Category:北海道の自然]]
</text></revision></page>
<page><title>Category:ホラー映画</title><revision><text>[[Category:映画作品]]
[[Category:ホラー]]
[[Category:恐怖]]
</text></revision></page>
<page><title>Category:数学者</title><revision><text>[[Category:科学者]]
[[Category:数学]]
[[Category:数学史]]
</text></revision></page>
<page><title>Category:日本の城</title><revision><text>[[Category:城]]
[[Category:日本の建築史]]
[[Category:日本の観光]]
[[Category:日本の軍事史]]
</text></revision></page>
<page><title>Category:アメリカ合衆国の俳優</title><revision><text>[[Category:俳優]]
[[Category:アメリカ合衆国の芸能人]]
[[Category:アメリカ合衆国の映画]]
[[Category:アメリカ合衆国の演劇]]
</text></revision></page>
<page><title>Category:蒸留酒</title><revision><text>[[Category:酒]]
[[Category:蒸留]]
[[Category:飲酒文化]]
</text></revision></page>
<page><title>Category:毒キノコ</title><revision><text>[[Category:キノコ]]
[[Category:食中毒]]
</text></revision></page>
<page><title>Category:推理作家</title><revision><text>[[Category:小説家]]
[[Category:推理小説]]
</text></revision></page>
</mediawiki>
