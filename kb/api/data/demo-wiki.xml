<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="ja">
  <!-- Made up for the demo by a language model. None of this is text from Wikipedia. -->
  <siteinfo>
    <sitename>Made-up demo wiki</sitename>
    <dbname>demowiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">ファイル</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>麺料理</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <text xml:space="preserve">'''麺料理'''（めんりょうり）は、麺を主な材料とする[[料理]]である。

== 主な麺料理 ==
* [[うどん]]
** [[讃岐うどん]]
** [[稲庭うどん]]
* [[そば]]
* [[ラーメン]]
* [[そうめん]]

== 関連項目 ==
* [[小麦粉]]
[[Category:料理]]</text>
    </revision>
  </page>
  <page>
    <title>うどん</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <text xml:space="preserve">'''うどん'''は、小麦粉を練って太く切った麺をゆでる[[麺料理]]である。

== 歴史 ==
古くから各地で作られ、土地ごとに太さが違う。
[[Category:麺料理]]</text>
    </revision>
  </page>
  <page>
    <title>そば</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <text xml:space="preserve">'''そば'''は、ソバの実の粉で作る日本の[[麺料理]]である。
[[Category:麺料理]]</text>
    </revision>
  </page>
  <page>
    <title>ラーメン</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <text xml:space="preserve">'''ラーメン'''は、中華麺をスープに入れた[[麺料理]]の一種。

== 種類 ==
* [[味噌ラーメン]]
* [[塩ラーメン]]
* [[豚骨ラーメン]]
[[Category:麺料理]]</text>
    </revision>
  </page>
  <page>
    <title>米料理</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <text xml:space="preserve">'''米料理'''（こめりょうり）は、米を主な材料とする[[料理]]である。

== 主な米料理 ==
* [[親子丼]]
* [[釜飯]]
* [[赤飯]]
* [[ちらし寿司]]
[[Category:料理]]</text>
    </revision>
  </page>
  <page>
    <title>親子丼</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <text xml:space="preserve">'''親子丼'''（おやこどん）は、鶏肉と卵を飯にのせた[[米料理]]である。
[[Category:米料理]]</text>
    </revision>
  </page>
  <page>
    <title>釜飯</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <text xml:space="preserve">{{読み仮名|'''釜飯'''|かまめし}}は、小さな釜で具とともに炊く[[米料理]]である。
[[Category:米料理]]</text>
    </revision>
  </page>
  <page>
    <title>赤飯</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <text xml:space="preserve">'''赤飯'''（せきはん）は、もち米に小豆を混ぜて蒸した[[米料理]]である&lt;ref&gt;この記事は見本である。&lt;/ref&gt;。
[[Category:米料理]]</text>
    </revision>
  </page>
  <page>
    <title>鍋料理</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <text xml:space="preserve">'''鍋料理'''（なべりょうり）は、食卓で煮ながら食べる[[料理]]である。

== 主な鍋料理 ==
* [[すき焼き]]
* [[おでん]]
* [[水炊き]]
* [[湯豆腐]]
[[Category:料理]]</text>
    </revision>
  </page>
  <page>
    <title>すき焼き</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <text xml:space="preserve">'''すき焼き'''（すきやき）は、牛肉を甘辛く煮る[[鍋料理]]である。
[[Category:鍋料理]]</text>
    </revision>
  </page>
  <page>
    <title>おでん</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <text xml:space="preserve">'''おでん'''は、大根や練り物をだしで煮込む[[鍋料理]]の一種である。
[[Category:鍋料理]]</text>
    </revision>
  </page>
  <page>
    <title>酒</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <text xml:space="preserve">'''酒'''（さけ）は、アルコールを含む[[飲み物]]である。

== 主な酒 ==
* [[日本酒]]
* [[焼酎]]
* [[ワイン]]
* [[ビール]]
[[Category:飲み物]]</text>
    </revision>
  </page>
  <page>
    <title>日本酒</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <text xml:space="preserve">'''日本酒'''（にほんしゅ）は、米と麹から造る[[酒]]である。
[[Category:酒]]</text>
    </revision>
  </page>
  <page>
    <title>焼酎</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <text xml:space="preserve">'''焼酎'''（しょうちゅう）は、穀物や芋を蒸留して造る[[酒]]である。

== 種類 ==
* [[麦焼酎]]
** [[大分麦焼酎]]
* [[芋焼酎]]
[[Category:酒]]</text>
    </revision>
  </page>
  <page>
    <title>ワイン</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <text xml:space="preserve">'''ワイン'''（{{lang|en|wine}}）は、ブドウの果汁を発酵させた[[酒]]である。

== 種類 ==
* [[赤ワイン]]
* [[白ワイン]]
[[Category:酒]]</text>
    </revision>
  </page>
  <page>
    <title>茶</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <text xml:space="preserve">'''茶'''（ちゃ）は、葉を湯に浸して作る[[飲み物]]である。

== 主な茶 ==
* [[緑茶]]
* [[紅茶]]
* [[ウーロン茶]]
[[Category:飲み物]]</text>
    </revision>
  </page>
  <page>
    <title>緑茶</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <text xml:space="preserve">'''緑茶'''（りょくちゃ）は、葉を発酵させずに作る[[茶]]である。
[[Category:茶]]</text>
    </revision>
  </page>
  <page>
    <title>紅茶</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <text xml:space="preserve">'''紅茶'''（こうちゃ）は、葉を十分に発酵させて作る[[茶]]である。
[[Category:茶]]</text>
    </revision>
  </page>
  <page>
    <title>車</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <text xml:space="preserve">'''車'''（くるま）は、原動機で道路を走る[[乗り物]]である。

== 主な車 ==
* [[軽自動車]]
* [[オペルアストラ]]
* [[カローラ]]
* [[プリウス]]

== 関連項目 ==
* [[道路]]
[[Category:乗り物]]</text>
    </revision>
  </page>
  <page>
    <title>軽自動車</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <text xml:space="preserve">'''軽自動車'''（けいじどうしゃ）は、日本の規格で最も小さい[[車]]である。
[[Category:車]]</text>
    </revision>
  </page>
  <page>
    <title>三菱ミニカ</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <text xml:space="preserve">'''三菱ミニカ'''（みつびしミニカ）は、かつて販売されていた[[軽自動車]]である。
[[Category:軽自動車]]</text>
    </revision>
  </page>
  <page>
    <title>オペルアストラ</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <text xml:space="preserve">'''オペルアストラ'''は、ドイツで生まれた[[車]]である。
[[Category:車]]</text>
    </revision>
  </page>
  <page>
    <title>カローラ</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <text xml:space="preserve">'''カローラ'''は、日本で長く作られている[[車]]である。
[[Category:車]]</text>
    </revision>
  </page>
  <page>
    <title>犬</title>
    <ns>0</ns>
    <id>24</id>
    <revision>
      <text xml:space="preserve">'''犬'''（いぬ）は、古くから人と暮らしてきた[[哺乳類]]である。

== 主な犬 ==
* [[日本犬]]
* [[プードル]]
* [[チワワ]]
* [[ビーグル]]
[[Category:哺乳類]]</text>
    </revision>
  </page>
  <page>
    <title>日本犬</title>
    <ns>0</ns>
    <id>25</id>
    <revision>
      <text xml:space="preserve">'''日本犬'''（にほんけん）は、日本に古くからいる[[犬]]である。
[[Category:犬]]</text>
    </revision>
  </page>
  <page>
    <title>柴犬</title>
    <ns>0</ns>
    <id>26</id>
    <revision>
      <text xml:space="preserve">[[ファイル:Shiba.jpg|thumb|散歩する柴犬]]
'''柴犬'''（しばいぬ）は、小形の[[日本犬]]の一種。
[[Category:日本犬|しはいぬ]]</text>
    </revision>
  </page>
  <page>
    <title>秋田犬</title>
    <ns>0</ns>
    <id>27</id>
    <revision>
      <text xml:space="preserve">'''秋田犬'''（あきたいぬ）は、大形の[[日本犬]]の一種。
[[Category:日本犬|あきたいぬ]]</text>
    </revision>
  </page>
  <page>
    <title>鳥</title>
    <ns>0</ns>
    <id>28</id>
    <revision>
      <text xml:space="preserve">'''鳥'''（とり）は、翼と羽毛を持つ[[動物]]である。

== 主な鳥 ==
* [[スズメ]]
* [[ツバメ]]
* [[ウグイス]]
* [[カラス]]
[[Category:動物]]</text>
    </revision>
  </page>
  <page>
    <title>ツバメ</title>
    <ns>0</ns>
    <id>29</id>
    <revision>
      <text xml:space="preserve">'''ツバメ'''は、春に南から渡ってくる[[鳥]]である。
[[Category:鳥]]</text>
    </revision>
  </page>
  <page>
    <title>ウグイス</title>
    <ns>0</ns>
    <id>30</id>
    <revision>
      <text xml:space="preserve">'''ウグイス'''は、春のさえずりで知られる[[鳥]]である。
[[Category:鳥]]</text>
    </revision>
  </page>
  <page>
    <title>弦楽器</title>
    <ns>0</ns>
    <id>31</id>
    <revision>
      <text xml:space="preserve">'''弦楽器'''（げんがっき）は、弦を震わせて音を出す[[楽器]]である。

== 主な弦楽器 ==
* [[ギター]]
* [[三味線]]
* [[バイオリン]]
* [[琵琶]]
[[Category:楽器]]</text>
    </revision>
  </page>
  <page>
    <title>ギター</title>
    <ns>0</ns>
    <id>32</id>
    <revision>
      <text xml:space="preserve">'''ギター'''は、指やピックで鳴らす[[弦楽器]]である。
[[Category:弦楽器]]</text>
    </revision>
  </page>
  <page>
    <title>三味線</title>
    <ns>0</ns>
    <id>33</id>
    <revision>
      <text xml:space="preserve">'''三味線'''（しゃみせん）は、三本の弦をばちで鳴らす[[弦楽器]]である。
[[Category:弦楽器]]</text>
    </revision>
  </page>
  <page>
    <title>管楽器</title>
    <ns>0</ns>
    <id>34</id>
    <revision>
      <text xml:space="preserve">'''管楽器'''（かんがっき）は、息を吹き込んで音を出す[[楽器]]である。

== 主な管楽器 ==
* [[フルート]]
* [[尺八]]
* [[トランペット]]
[[Category:楽器]]</text>
    </revision>
  </page>
  <page>
    <title>尺八</title>
    <ns>0</ns>
    <id>35</id>
    <revision>
      <text xml:space="preserve">'''尺八'''（しゃくはち）は、竹で作る日本の[[管楽器]]である。
[[Category:管楽器]]</text>
    </revision>
  </page>
  <page>
    <title>打楽器</title>
    <ns>0</ns>
    <id>36</id>
    <revision>
      <text xml:space="preserve">'''打楽器'''（だがっき）は、打って音を出す[[楽器]]である。

== 主な打楽器 ==
* [[太鼓]]
* [[タンバリン]]
* [[木琴]]
[[Category:楽器]]</text>
    </revision>
  </page>
  <page>
    <title>花</title>
    <ns>0</ns>
    <id>37</id>
    <revision>
      <text xml:space="preserve">'''花'''（はな）は、ここでは眺めるために育てる[[植物]]である。

== 主な花 ==
* [[チューリップ]]
* [[朝顔]]
* [[ひまわり]]
* [[コスモス]]
[[Category:植物]]</text>
    </revision>
  </page>
  <page>
    <title>朝顔</title>
    <ns>0</ns>
    <id>38</id>
    <revision>
      <text xml:space="preserve">'''朝顔'''（あさがお）は、夏の朝に開く[[花]]である。
[[Category:花]]</text>
    </revision>
  </page>
  <page>
    <title>高瀬川</title>
    <ns>0</ns>
    <id>39</id>
    <revision>
      <text xml:space="preserve">'''高瀬川'''（たかせがわ）は、京都の町なかを流れる[[川]]である。
[[Category:川]]</text>
    </revision>
  </page>
  <page>
    <title>高瀬川 (小説)</title>
    <ns>0</ns>
    <id>40</id>
    <revision>
      <text xml:space="preserve">『'''高瀬川'''』（たかせがわ）は、川の名を題にした[[小説]]である。
[[Category:小説]]</text>
    </revision>
  </page>
  <page>
    <title>饂飩</title>
    <ns>0</ns>
    <id>41</id>
    <redirect title="うどん" />
    <revision>
      <text xml:space="preserve">#REDIRECT [[うどん]]</text>
    </revision>
  </page>
  <page>
    <title>ヴァイオリン</title>
    <ns>0</ns>
    <id>42</id>
    <redirect title="バイオリン" />
    <revision>
      <text xml:space="preserve">#REDIRECT [[バイオリン]]</text>
    </revision>
  </page>
  <page>
    <title>イヌ</title>
    <ns>0</ns>
    <id>43</id>
    <redirect title="犬" />
    <revision>
      <text xml:space="preserve">#REDIRECT [[犬]]</text>
    </revision>
  </page>
  <page>
    <title>清酒</title>
    <ns>0</ns>
    <id>44</id>
    <redirect title="日本酒" />
    <revision>
      <text xml:space="preserve">#REDIRECT [[日本酒]]</text>
    </revision>
  </page>
</mediawiki>
