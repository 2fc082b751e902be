// Made by tools/date_words.ts from CLDR 48.0. Do not edit.
{"en", "English",
 "january jan|february feb|march mar|april apr|may|june jun|july jul|august aug|september sep sept"
 "|october oct|november nov|december dec",
 "wednesday wed thursday thu friday fri saturday sat sunday sun monday mon tuesday tue"},
{"af", "Afrikaans",
 "januarie jan|februarie feb|maart mrt|april apr|mei|junie jun|julie jul|augustus aug|september sep"
 "|oktober okt|november nov|desember des",
 "woensdag wo donderdag do vrydag vr saterdag sa sondag so maandag ma dinsdag di"},
{"bg", "Bulgarian",
 "януари|февруари|март|април|май|юни|юли|август|септември|октомври|ноември|декември",
 "сряда ср четвъртък чт петък пт събота сб неделя нд понеделник пн вторник вт"},
{"bs", "Bosnian",
 "januar jan|februar feb|mart mar|april apr|maj|juni jun|juli jul|august aug|septembar sep|oktobar okt"
 "|novembar nov|decembar dec",
 "srijeda sri četvrtak cetvrtak čet cet petak pet subota sub nedjelja ned ponedjeljak pon utorak uto"},
{"ca", "Catalan",
 "gener gen|febrer febr|març marc|abril abr|maig|juny|juliol jul|agost ag|setembre set|octubre oct"
 "|novembre nov|desembre des",
 "dimecres dc dijous dj divendres dv dissabte ds diumenge dg dilluns dl dimarts dt"},
{"cs", "Czech",
 "leden ledna led|únor unor února unora úno uno|březen brezen března brezna bře bre|duben dubna dub"
 "|květen kveten května kvetna kvě kve|červen cerven června cervna čvn cvn|červenec cervenec července"
 " cervence čvc cvc|srpen srpna srp|září zari zář zar|říjen rijen října rijna říj rij|listopad"
 " listopadu lis|prosinec prosince pro",
 "středa streda st čtvrtek ctvrtek čt ct pátek patek pá pa sobota so neděle nedele ne pondělí pondeli"
 " po úterý utery út ut"},
{"da", "Danish",
 "januar jan|februar feb|marts mar|april apr|maj|juni jun|juli jul|august aug|september sep|oktober"
 " okt|november nov|december dec",
 "onsdag ons torsdag tors fredag fre lørdag lør søndag søn mandag man tirsdag tirs"},
{"de", "German",
 "januar jan jänner janner jän|februar feb|märz marz mär mar mrz maerz|april apr|mai|juni jun|juli jul"
 "|august aug|september sep sept|oktober okt|november nov|dezember dez",
 "mittwoch mi donnerstag do freitag fr samstag sa sonntag so montag mo dienstag di"},
{"el", "Greek",
 "ιανουαρίου ιανουαριου ιαν|φεβρουαρίου φεβρουαριου φεβ|μαρτίου μαρτιου μαρ|απριλίου απριλιου απρ"
 "|μαΐου μαιου μαΐ μαι|ιουνίου ιουνιου ιουν|ιουλίου ιουλιου ιουλ|αυγούστου αυγουστου αυγ|σεπτεμβρίου"
 " σεπτεμβριου σεπ|οκτωβρίου οκτωβριου οκτ|νοεμβρίου νοεμβριου νοε|δεκεμβρίου δεκεμβριου δεκ",
 "τετάρτη τεταρτη τετ πέμπτη πεμπτη πέμ πεμ παρασκευή παρασκευη παρ σάββατο σαββατο σάβ σαβ κυριακή"
 " κυριακη κυρ δευτέρα δευτερα δευ τρίτη τριτη τρί τρι"},
{"es", "Spanish",
 "enero ene|febrero feb|marzo mar|abril abr|mayo may|junio jun|julio jul|agosto ago|septiembre sept"
 " setiembre set sep|octubre oct|noviembre nov|diciembre dic",
 "miércoles miercoles mié mie jueves jue viernes vie sábado sabado sáb sab domingo dom lunes lun"
 " martes mar"},
{"et", "Estonian",
 "jaanuar jaan|veebruar veebr|märts marts|aprill apr|mai|juuni|juuli|august aug|september sept"
 "|oktoober okt|november nov|detsember dets",
 "kolmapäev kolmapaev k neljapäev neljapaev n reede r laupäev laupaev l pühapäev puhapaev p esmaspäev"
 " esmaspaev e teisipäev teisipaev t"},
{"fi", "Finnish",
 "tammikuu tammikuuta tammi|helmikuu helmikuuta helmi|maaliskuu maaliskuuta maalis|huhtikuu huhtikuuta"
 " huhti|toukokuu toukokuuta touko|kesäkuu kesakuu kesäkuuta kesakuuta kesä kesa|heinäkuu heinakuu"
 " heinäkuuta heinakuuta heinä heina|elokuu elokuuta elo|syyskuu syyskuuta syys|lokakuu lokakuuta loka"
 "|marraskuu marraskuuta marras|joulukuu joulukuuta joulu",
 "keskiviikko keskiviikkona ke torstai torstaina to perjantai perjantaina pe lauantai lauantaina la"
 " sunnuntai sunnuntaina su maanantai maanantaina ma tiistai tiistaina ti"},
{"fil", "Filipino",
 "enero ene|pebrero peb|marso mar|abril abr|mayo may|hunyo hun|hulyo hul|agosto ago|setyembre set"
 "|oktubre okt|nobyembre nob|disyembre dis",
 "miyerkules miy huwebes huw biyernes biy sabado sab linggo lin lunes lun martes mar"},
{"fr", "French",
 "janvier janv jan|février fevrier févr fevr fév fev|mars|avril avr|mai|juin|juillet juil juill|août"
 " aout aoû aou|septembre sept sep|octobre oct|novembre nov|décembre decembre déc dec",
 "mercredi mer jeudi jeu vendredi ven samedi sam dimanche dim lundi lun mardi mar"},
{"gl", "Galician",
 "xaneiro xan|febreiro feb|marzo mar|abril abr|maio|xuño xuno|xullo xul|agosto ago|setembro set"
 "|outubro out|novembro nov|decembro dec",
 "mércores mercores mér mer xoves xov venres ven sábado sabado sáb sab domingo dom luns martes mar"},
{"he", "Hebrew",
 "ינואר ינו׳|פברואר פבר׳|מרץ|אפריל אפר׳|מאי|יוני|יולי|אוגוסט אוג׳|ספטמבר ספט׳|אוקטובר אוק׳|נובמבר נוב׳"
 "|דצמבר דצמ׳",
 "שבת"},
{"hi", "Hindi",
 "जनवरी जन॰|फ़रवरी फ़र॰|मार्च|अप्रैल|मई|जून|जुलाई जुल॰|अगस्त अग॰|सितंबर सित॰|अक्टूबर अक्टू॰|नवंबर नव॰"
 "|दिसंबर दिस॰",
 "बुधवार बुध गुरुवार गुरु शुक्रवार शुक्र शनिवार शनि रविवार रवि सोमवार सोम मंगलवार मंगल"},
{"hr", "Croatian",
 "siječanj sijecanj siječnja sijecnja sij|veljača veljaca veljače veljace velj|ožujak ozujak ožujka"
 " ozujka ožu ozu|travanj travnja tra|svibanj svibnja svi|lipanj lipnja lip|srpanj srpnja srp|kolovoz"
 " kolovoza kol|rujan rujna ruj|listopad listopada lis|studeni studenoga stu|prosinac prosinca pro",
 "srijeda sri četvrtak cetvrtak čet cet petak pet subota sub nedjelja ned ponedjeljak pon utorak uto"},
{"hu", "Hungarian",
 "január januar jan|február februar febr|március marcius márc marc|április aprilis ápr apr|május majus"
 " máj maj|június junius jún jun|július julius júl jul|augusztus aug|szeptember szept|október oktober"
 " okt|november nov|december dec",
 "szerda sze csütörtök csutortok cs péntek pentek p szombat szo vasárnap vasarnap v hétfő hetfo h kedd"
 " k"},
{"id", "Indonesian",
 "januari jan|februari feb|maret mar|april apr|mei|juni jun|juli jul|agustus agu|september sep|oktober"
 " okt|november nov|desember des",
 "rabu rab kamis kam jumat jum sabtu sab minggu min senin sen selasa sel"},
{"is", "Icelandic",
 "janúar januar jan|febrúar februar feb|mars mar|apríl april apr|maí mai|júní juni jún jun|júlí juli"
 " júl jul|ágúst agust ágú agu|september sep|október oktober okt|nóvember november nóv nov|desember"
 " des",
 "miðvikudagur mið fimmtudagur fim föstudagur fostudagur fös fos laugardagur lau sunnudagur sun"
 " mánudagur manudagur mán man þriðjudagur þri"},
{"it", "Italian",
 "gennaio gen|febbraio feb|marzo mar|aprile apr|maggio mag|giugno giu|luglio lug|agosto ago|settembre"
 " set|ottobre ott|novembre nov|dicembre dic",
 "mercoledì mercoledi mer giovedì giovedi gio venerdì venerdi ven sabato sab domenica dom lunedì"
 " lunedi lun martedì martedi mar"},
{"lt", "Lithuanian",
 "sausis sausio|vasaris vasario|kovas kovo|balandis balandžio balandzio|gegužė geguze gegužės geguzes"
 "|birželis birzelis birželio birzelio|liepa liepos|rugpjūtis rugpjutis rugpjūčio rugpjucio|rugsėjis"
 " rugsejis rugsėjo rugsejo|spalis spalio|lapkritis lapkričio lapkricio|gruodis gruodžio gruodzio",
 "trečiadienis treciadienis tr ketvirtadienis kt penktadienis pn šeštadienis sestadienis št st"
 " sekmadienis sk pirmadienis pr antradienis an"},
{"lv", "Latvian",
 "janvāris janvaris janv|februāris februaris febr|marts|aprīlis aprilis apr|maijs|jūnijs junijs jūn"
 " jun|jūlijs julijs jūl jul|augusts aug|septembris sept|oktobris okt|novembris nov|decembris dec",
 "trešdiena tresdiena trešd tresd ceturtdiena ceturtd piektdiena piektd sestdiena sestd svētdiena"
 " svetdiena svētd svetd pirmdiena pirmd otrdiena otrd"},
{"mk", "Macedonian",
 "јануари јан|февруари фев|март мар|април апр|мај|јуни јун|јули јул|август авг|септември сеп|октомври"
 " окт|ноември ное|декември дек",
 "среда сре четврток чет петок пет сабота саб недела нед понеделник пон вторник вто"},
{"ms", "Malay",
 "januari jan|februari feb|mac|april apr|mei|jun|julai jul|ogos ogo|september sep|oktober okt|november"
 " nov|disember dis",
 "rabu rab khamis kha jumaat jum sabtu sab ahad ahd isnin isn selasa sel"},
{"nb", "Norwegian Bokmål",
 "januar jan|februar feb|mars mar|april apr|mai|juni jun|juli jul|august aug|september sep|oktober okt"
 "|november nov|desember des",
 "onsdag ons torsdag tor fredag fre lørdag lør søndag søn mandag man tirsdag tir"},
{"nl", "Dutch",
 "januari jan|februari feb|maart mrt maa|april apr|mei|juni jun|juli jul|augustus aug|september sep"
 "|oktober okt|november nov|december dec",
 "woensdag wo donderdag do vrijdag vr zaterdag za zondag zo maandag ma dinsdag di"},
{"pl", "Polish",
 "styczeń styczen stycznia sty|luty lutego lut|marzec marca mar|kwiecień kwiecien kwietnia kwi|maj"
 " maja|czerwiec czerwca cze|lipiec lipca lip|sierpień sierpien sierpnia sie|wrzesień wrzesien"
 " września wrzesnia wrz|październik pazdziernik października pazdziernika paź paz|listopad listopada"
 " lis|grudzień grudzien grudnia gru",
 "środa sroda śr sr czwartek czw piątek piatek pt sobota sob niedziela niedz poniedziałek pon wtorek"
 " wt"},
{"pt", "Portuguese",
 "janeiro jan|fevereiro fev|março marco mar|abril abr|maio mai|junho jun|julho jul|agosto ago|setembro"
 " set|outubro out|novembro nov|dezembro dez",
 "quarta feira qua quinta feira qui sexta feira sex sábado sabado sáb sab domingo dom segunda feira"
 " seg terça feira terca feira ter"},
{"ro", "Romanian",
 "ianuarie ian|februarie feb|martie mar|aprilie apr|mai|iunie iun|iulie iul|august aug|septembrie sept"
 "|octombrie oct|noiembrie nov|decembrie dec",
 "miercuri mie joi vineri vin sâmbătă sambata sâm sam duminică duminica dum luni lun marți marti mar"},
{"ru", "Russian",
 "январь января янв|февраль февраля февр|март марта мар|апрель апреля апр|май мая|июнь июня июн|июль"
 " июля июл|август августа авг|сентябрь сентября сент|октябрь октября окт|ноябрь ноября нояб|декабрь"
 " декабря дек",
 "среда ср четверг чт пятница пт суббота сб воскресенье вс понедельник пн вторник вт"},
{"sk", "Slovak",
 "január januar januára januara jan|február februar februára februara feb|marec marca mar|apríl april"
 " apríla aprila apr|máj maj mája maja|jún jun júna juna|júl jul júla jula|august augusta aug"
 "|september septembra sep|október oktober októbra oktobra okt|november novembra nov|december decembra"
 " dec",
 "streda st štvrtok stvrtok št st piatok pi sobota so nedeľa nedela ne pondelok po utorok ut"},
{"sl", "Slovenian",
 "januar jan|februar feb|marec mar|april apr|maj|junij jun|julij jul|avgust avg|september sep|oktober"
 " okt|november nov|december dec",
 "sreda sre četrtek cetrtek čet cet petek pet sobota sob nedelja ned ponedeljek pon torek tor"},
{"sq", "Albanian",
 "janar jan|shkurt shk|mars mar|prill pri|maj|qershor qer|korrik korr|gusht gush|shtator sht|tetor tet"
 "|nëntor nentor nën nen|dhjetor dhj",
 "mër mer enj pre sht die hën hen mar"},
{"sr", "Serbian",
 "јануар јан januar jan|фебруар феб februar feb|март мар mart mar|април апр april apr|мај maj|јун jun"
 "|јул jul|август авг avgust avg|септембар сеп septembar sep|октобар окт oktobar okt|новембар нов"
 " novembar nov|децембар дец decembar dec",
 "среда сре sreda sre четвртак чет četvrtak cetvrtak čet cet петак пет petak pet субота суб subota sub"
 " недеља нед nedelja ned понедељак пон ponedeljak pon уторак уто utorak uto"},
{"sv", "Swedish",
 "januari jan|februari feb|mars|april apr|maj|juni|juli|augusti aug|september sep|oktober okt|november"
 " nov|december dec",
 "onsdag ons torsdag tors fredag fre lördag lordag lör lor söndag sondag sön son måndag mandag mån man"
 " tisdag tis"},
{"sw", "Swahili",
 "januari jan|februari feb|machi mac|aprili apr|mei|juni jun|julai jul|agosti ago|septemba sep|oktoba"
 " okt|novemba nov|desemba des",
 "jumatano alhamisi ijumaa jumamosi jumapili jumatatu jumanne"},
{"th", "Thai",
 "มกราคม ม.ค|กุมภาพันธ์ ก.พ|มีนาคม มี.ค|เมษายน เม.ย|พฤษภาคม พ.ค|มิถุนายน มิ.ย|กรกฎาคม ก.ค|สิงหาคม ส.ค"
 "|กันยายน ก.ย|ตุลาคม ต.ค|พฤศจิกายน พ.ย|ธันวาคม ธ.ค",
 "วันพุธ พุธ วันพฤหัสบดี พฤหัส วันศุกร์ ศุกร์ วันเสาร์ เสาร์ วันอาทิตย์ อาทิตย์ วันจันทร์ จันทร์"
 " วันอังคาร อังคาร"},
{"tr", "Turkish",
 "ocak oca|şubat subat şub sub|mart mar|nisan nis|mayıs mayis may|haziran haz|temmuz tem|ağustos"
 " agustos ağu agu|eylül eylul eyl|ekim eki|kasım kasim kas|aralık aralik ara",
 "çarşamba carsamba çar car perşembe persembe per cuma cum cumartesi cmt pazar paz pazartesi pzt salı"
 " sali sal"},
{"uk", "Ukrainian",
 "січень січня січ|лютий лютого лют|березень березня бер|квітень квітня квіт|травень травня трав"
 "|червень червня черв|липень липня лип|серпень серпня серп|вересень вересня вер|жовтень жовтня жовт"
 "|листопад листопада лист|грудень грудня груд",
 "середа ср четвер чт пʼятниця пт субота сб неділя нд понеділок пн вівторок вт"},
